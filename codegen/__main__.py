from codegen import ROOT, files
from codegen.dbt_package import FOLDER

texts = files()
for stale in (ROOT / FOLDER).glob("*"):
    stale.unlink()
for name, text in texts.items():
    (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
    (ROOT / name).write_text(text, encoding="utf-8")
