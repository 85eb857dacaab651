package store

import "context"

// Backup copies the SQLite database in dir to a new file. A server may be running meanwhile.
func Backup(ctx context.Context, dir, to string) error { panic("unwritten") }
