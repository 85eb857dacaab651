"""The executor of @NAME@.yaml: the form comes as JSON on stdin, and the result goes to stdout."""
import json
import sys

STOCK = {"hinges": 140, "brackets": 36, "washers": 2200}

form = json.load(sys.stdin.buffer)
product = form["product"].lower()
if product not in STOCK:
    # Any exit status but 0 fails the task, and the user sees this message.
    sys.exit(f"there is no product {product!r}; the products are: {', '.join(STOCK)}")
json.dump({"product": product, "count": STOCK[product]}, sys.stdout)
