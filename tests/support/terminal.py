"""Plays at the terminal without one."""

from parlour.cli.app import run_command


class Session:
    """Runs commands in this process. `typed` is a list of lines, or a function of the screen."""

    def __init__(self, capsys, monkeypatch, workspace):
        self.capsys, self.monkeypatch, self.workspace = capsys, monkeypatch, workspace

    def __call__(self, *arguments, typed=()):
        self.out = self.err = ""
        lines = None if callable(typed) else iter(typed)

        def answer(prompt):
            print(prompt, end="")
            self._collect()
            assert len(self.out) < 1_000_000, "the game does not end"
            line = typed(self.out) if lines is None else next(lines, EOFError())
            if isinstance(line, BaseException):
                raise line
            return line

        self.monkeypatch.setattr("builtins.input", answer)
        self.status = run_command([*map(str, arguments), "--workspace", str(self.workspace)])
        self._collect()
        return self

    def _collect(self):
        out, err = self.capsys.readouterr()
        self.out += out
        self.err += err
