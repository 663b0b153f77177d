"""The pages and the API. A view parses the request, calls a lower layer and renders."""
