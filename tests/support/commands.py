"""Resolving the commands of a scratch project."""

import json

from keystone.ecosystems.commands.folder import Folder
from keystone.ecosystems.commands.resolve import resolve_suites
from keystone.model.commands import Kind
from keystone.store.config import load_config
from tests.support.repo import Repo


def folder_with(path, files):
    Repo(path, files, git=False)
    return Folder(path, path)


def resolved(path, files, kind="test", flag=None):
    folder_with(path, files)
    [suite] = resolve_suites(path, load_config(path), [Kind(kind)], flag)
    return suite.commands[Kind(kind)]


def package(scripts=None, **fields):
    return {"package.json": json.dumps({"scripts": scripts or {}, **fields}, indent=2)}
