import pytest

from bayesgsa import InputError
from bayesgsa.methods.registry import METHODS, find_method, imported, resolve_options


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_method_loads_and_takes_its_own_defaults(method):
    defaults = resolve_options(method, {})
    assert callable(imported(method.function))
    assert resolve_options(method, defaults) == defaults


def test_an_option_that_methods_share_has_one_type():
    kinds = {(option.name, option.kind) for method in METHODS.values() for option in method.options}
    assert len(kinds) == len(dict(kinds))


@pytest.mark.parametrize(("given", "nu"), [(None, 15), (7, 7), ("7.5", 7.5), ("Prior", "prior")])
def test_nu_is_a_number_or_a_word(given, nu):
    assert resolve_options(find_method("bgsa"), {"nu": given})["nu"] == nu


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("gsae", {}, "no method 'gsae'.*'gsea'"),
        ("calibrated", {"permutations": 10}, "no option 'permutations'.*'rotations'"),
        ("calibrated", {"rotations": 5}, "at least 100"),
        ("calibrated", {"rotations": 1e3}, "whole number"),
        ("calibrated", {"correlation": float("nan")}, "must be a number"),
        ("bgsa", {"lambda_prior": 3}, "2 values"),
        ("bgsa", {"nu": "free"}, "a number of at least 1 up to 100, or 'prior'"),
        ("bgsa", {"nu": "0"}, "at least 1"),
        ("bgsa", {"standardize": "no"}, "True or False"),
    ],
)
def test_a_bad_option_is_named(method, options, message):
    with pytest.raises(InputError, match=message):
        resolve_options(find_method(method), options)
