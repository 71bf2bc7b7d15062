import zipfile


def test_the_wheel_holds_one_package_and_no_build_scripts(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if ".dist-info/" not in name]
    assert {name.split("/")[0] for name in names} == {"kaosgui"}
    assert "kaosgui/store/migrations/env.py" in names
    shipped = [name for name in names if name.startswith("kaosgui/_bundled/")]
    assert shipped
    assert not [name for name in shipped if name.endswith((".py", ".pyc"))]
