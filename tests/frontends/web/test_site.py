import socket

import pytest
from click.testing import CliRunner

from bnsym.frontends.cli import bnsym


def web(*arguments, **settings):
    return CliRunner().invoke(bnsym, ["web", *map(str, arguments)], **settings)


def test_without_node_it_says_what_to_install(tmp_path):
    result = web("-o", tmp_path / "site", env={"PATH": str(tmp_path)})
    assert result.exit_code == 2 and "Install Node.js" in result.output
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize("name", ["index.html", "service-worker.js"])
def test_a_course_page_is_not_written_over(tmp_path, name):
    (tmp_path / name).write_text("My course")
    result = web("-o", tmp_path)
    assert result.exit_code == 2 and "would be lost" in result.output
    assert (tmp_path / name).read_text() == "My course"


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = web("--port", taken.getsockname()[1])
    assert result.exit_code == 2 and "--port" in result.output
