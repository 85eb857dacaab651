package store

import "errors"

// ErrUnavailable marks a failure of the disk or the database. Trying again later may work.
var ErrUnavailable = errors.New("the task store is unavailable")
