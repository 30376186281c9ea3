"""An editor's side of the Language Server Protocol, against the real `wsap server`. It shares no code with it."""

import json
import re
import subprocess
import sys
from itertools import count
from queue import SimpleQueue
from threading import Thread

PATIENCE_SECONDS = 60
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Client:
    """Files are named by their paths from its folder."""

    def __init__(self, folder, encoding="utf-16", environment=None, **capabilities):
        self.folder = folder
        command = [sys.executable, "-m", "wsap", "server"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        self._incoming, self._numbers = SimpleQueue(), count(1)
        self._codec, self._unit = _UNITS[encoding]
        self.texts, self.versions = {}, {}
        # The last diagnostics for each URI, and all that the server has sent of its own accord.
        self.published, self.received = {}, []
        Thread(target=self._read, daemon=True).start()
        capabilities["general"] = {"positionEncodings": [encoding]}
        result = self.request(
            "initialize", processId=None, rootUri=folder.as_uri(), capabilities=capabilities
        )
        self.capabilities = result["capabilities"]
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        try:
            self.request("shutdown")
            self.notify("exit")
            assert self.process.wait(PATIENCE_SECONDS) == 0
        finally:
            self.process.kill()
            self.process.stdin.close()

    def _read(self):
        with self.process.stdout as stream:
            while header := b"".join(iter(lambda: stream.readline().strip(b"\r\n"), b"")):
                length = int(re.match(rb"Content-Length: (\d+)", header)[1])
                self._incoming.put(json.loads(stream.read(length)))

    def send(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def _send(self, **message):
        self.send(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def receive(self):
        message = self._incoming.get(timeout=PATIENCE_SECONDS)
        if "method" in message:
            self.received.append(message)
            if "id" in message:
                self._send(
                    id=message["id"], result={"success": True} if "show" in message["method"] else None
                )
            elif message["method"] == "textDocument/publishDiagnostics":
                self.published[message["params"]["uri"]] = message["params"]
        return message

    def notify(self, method, **params):
        self._send(method=method, params=params)

    def start(self, method, **params):
        self._send(
            id=(number := next(self._numbers)), method=method, **({"params": params} if params else {})
        )
        return number

    def response(self, number):
        while (message := self.receive()).get("id") != number or "method" in message:
            pass
        return message

    def request(self, method, **params):
        response = self.response(self.start(method, **params))
        assert "error" not in response, response
        return response["result"]

    def uri(self, name):
        return (self.folder / name).as_uri()

    def edit(self, name, text=None):
        """It opens the file if need be. The text is by default the saved one."""
        self.texts[name] = text = (self.folder / name).read_bytes().decode() if text is None else text
        version = self.versions[name] = self.versions.get(name, 0) + 1
        document = {"uri": self.uri(name), "version": version}
        if version == 1:
            self.notify("textDocument/didOpen", textDocument={**document, "languageId": "xml", "text": text})
        else:
            self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def replace(self, name, old, new):
        assert old in self.texts[name]
        self.edit(name, self.texts[name].replace(old, new))

    def close(self, name):
        del self.texts[name], self.versions[name]
        self.notify("textDocument/didClose", textDocument={"uri": self.uri(name)})

    def diagnostics(self, name, until=lambda diagnostics: True):
        """Wait for those of the file's present version."""
        while True:
            params = self.published.get(self.uri(name))
            if params and params.get("version") == self.versions.get(name) and until(params["diagnostics"]):
                return params["diagnostics"]
            self.receive()

    def actions(self, name, where, only=None):
        context = {"diagnostics": [], **({"only": only} if only else {})}
        return self.request(
            "textDocument/codeAction", textDocument={"uri": self.uri(name)}, range=where, context=context
        )

    def settled(self, name):
        """The file's diagnostics once no work is left, which a request for actions waits for."""
        nowhere = {"line": 10**8, "character": 0}
        self.actions(name, {"start": nowhere, "end": nowhere})
        return self.diagnostics(name)

    def at(self, method, name, marked, **params):
        """A request at the `|` of a piece of the text."""
        text = self.texts[name]
        lines = re.split(r"\r\n?|\n", text[: text.index(marked.replace("|", "")) + marked.index("|")])
        position = {"line": len(lines) - 1, "character": len(lines[-1].encode(self._codec)) // self._unit}
        return self.request(
            f"textDocument/{method}", textDocument={"uri": self.uri(name)}, position=position, **params
        )

    def offset(self, text, position):
        start = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text))][position["line"]]
        units = text[start : start + position["character"]].encode(self._codec)
        return start + len(units[: position["character"] * self._unit].decode(self._codec))

    def covered(self, name, where):
        text = self.texts[name] if name in self.texts else (self.folder / name).read_bytes().decode()
        return text[self.offset(text, where["start"]) : self.offset(text, where["end"])]

    def apply(self, name, edits):
        text = self.texts[name]
        for edit in sorted(edits, key=lambda edit: -self.offset(text, edit["range"]["start"])):
            start, end = (self.offset(text, edit["range"][side]) for side in ("start", "end"))
            text = text[:start] + edit["newText"] + text[end:]
        self.edit(name, text)
