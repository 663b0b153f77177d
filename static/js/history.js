// The filter's days are the phone's, as are the dates in the list.

const zone = document.querySelector("#zone");
if (zone) zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
