// Command tandem gets dependable work out of small local models. See `tandem --help`.
package main

import (
	"os"

	"tandem/internal/cli"
)

func main() { os.Exit(cli.Main()) }
