import subprocess
import sys


def test_the_plugin_and_its_training_do_not_import_the_experiments():
    program = "import sys; sys.modules['logic2text.experiments'] = None; import logic2text, logic2text.training"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
