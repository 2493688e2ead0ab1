"""Opens the Chromium inside Debian's Qt WebEngine: television.py QT_VERSION"""
import importlib
import sys

version = sys.argv[1]
core, widgets, web = (
    importlib.import_module(f"PyQt{version}.{name}")
    for name in ("QtCore", "QtWidgets", "QtWebEngineWidgets")
)
app = widgets.QApplication(["television"])
view = web.QWebEngineView()
view.resize(1920, 1080)
view.show()
view.load(core.QUrl("about:blank"))
app.exec()
