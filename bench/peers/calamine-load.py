# Usage: calamine-load.py FILE. Reads the first sheet, then takes its last ten rows.
import json
import sys
import time

from python_calamine import CalamineWorkbook

start = time.perf_counter()
sheet = CalamineWorkbook.from_path(sys.argv[1]).get_sheet_by_index(0)
result = [cell for row in sheet.to_python()[-10:] for cell in row]
print(json.dumps({"ms": (time.perf_counter() - start) * 1000, "result": result}, default=str))
