"""usage: python-site.py PREFIX

Prints the folder, relative to the prefix, in which this Python looks for modules, if it has one there.
"""

import os
import site
import sys

for folder in [*site.getsitepackages(), site.getusersitepackages()]:
    relative = os.path.relpath(folder, sys.argv[1])
    if relative.split(os.sep)[0] in ("lib", "lib64"):
        print(relative)
        break
