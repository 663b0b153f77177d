"""A WebKitGTK window for WebKitWebDriver to control. Run by the system's Python, which has `gi`.

It replaces WebKitGTK's MiniBrowser, which under automation has no persistent storage.
"""

import argparse

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("WebKit2", "4.1")
from gi.repository import Gtk, WebKit2  # noqa: E402

parser = argparse.ArgumentParser()
parser.add_argument("--profile-directory", required=True)
parser.add_argument("--width", type=int, required=True)
parser.add_argument("--height", type=int, required=True)
parser.add_argument("--proxy-url")
arguments = parser.parse_args()

storage = WebKit2.WebsiteDataManager(
    base_data_directory=f"{arguments.profile_directory}/data",
    base_cache_directory=f"{arguments.profile_directory}/cache",
)
storage.get_cookie_manager().set_persistent_storage(
    f"{arguments.profile_directory}/cookies.db", WebKit2.CookiePersistentStorage.SQLITE
)
if arguments.proxy_url:
    proxy = WebKit2.NetworkProxySettings.new(arguments.proxy_url, None)
    storage.set_network_proxy_settings(WebKit2.NetworkProxyMode.CUSTOM, proxy)
else:
    storage.set_network_proxy_settings(WebKit2.NetworkProxyMode.NO_PROXY, None)
context = WebKit2.WebContext(website_data_manager=storage)


def create_web_view(_session):
    view = WebKit2.WebView(web_context=context, is_controlled_by_automation=True)
    window = Gtk.Window(default_width=arguments.width, default_height=arguments.height)
    window.add(view)
    window.show_all()
    view.connect("close", lambda _view: window.destroy())
    return view


def start_session(_context, session):
    info = WebKit2.ApplicationInfo()
    info.set_name("MiniBrowser")  # the browserName that Selenium requests
    info.set_version(WebKit2.get_major_version(), WebKit2.get_minor_version(), 0)
    session.set_application_info(info)
    session.connect("create-web-view", create_web_view)
    session.connect("will-close", lambda _session: Gtk.main_quit())


context.set_automation_allowed(True)
context.connect("automation-started", start_session)
Gtk.main()
