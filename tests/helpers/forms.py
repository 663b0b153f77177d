"""Submitting a page's form as a browser without JavaScript would."""

from html.parser import HTMLParser


class Form(HTMLParser):
    """A page's first form. `values` holds the fields that it would submit."""

    def __init__(self, client, path, response=None):
        super().__init__()
        self.client, self.path, self.values = client, path, {}
        self.response = response or client.get(path)
        self.feed(self.response.text.partition("</form>")[0])

    def handle_starttag(self, tag, attribute_pairs):
        attributes = dict(attribute_pairs)
        if tag == "select":
            self.select_name = attributes["name"]
            self.values[self.select_name] = ""
        elif tag == "option" and "selected" in attributes:
            self.values[self.select_name] = attributes["value"]
        elif tag == "input" and (
            attributes.get("type") not in ("radio", "checkbox") or "checked" in attributes
        ):
            self.values[attributes["name"]] = attributes.get("value") or ""

    def submit(self, fields=None, /, **named_fields):
        """POST `values`, overridden by the given fields, and return the response's form."""
        response = self.client.post(self.path, data=self.values | (fields or {}) | named_fields)
        return Form(self.client, self.path, response)

    @property
    def is_accepted(self):
        return self.response.status_code == 303
