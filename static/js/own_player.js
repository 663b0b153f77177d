// The name of the player who uses this phone, for the Help me bid link.

const STORAGE_KEY = "own-player";

export const getOwnPlayer = () => localStorage.getItem(STORAGE_KEY);

export const setOwnPlayer = (name) => localStorage.setItem(STORAGE_KEY, name);
