"""The lark grammars, shipped as bnsym.grammar."""
