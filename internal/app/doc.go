// Package app assembles a tandem process from its config.
//
// One process at a time owns a data folder, and with it the queue and the endpoints' slots. It holds
// a lock that the system releases however the process ends, and leaves a private loopback address and
// a random token in a file that only its user can read.
//
// [Serve] is the lasting owner. [Attach] gives a command a client for the present owner, and makes
// the command the owner while there is none. That client follows the folder from owner to owner, so
// a command can leave, be killed or make way for a server without harm to the others' tasks.
// An owner follows the skill files as they are edited, and keeps the last good version of one that breaks.
// [NewLocal] is for commands that need neither a model nor the store.
package app

import "errors"

// ErrConfig matches the errors that the user mends in the config or in a skill file.
var ErrConfig = errors.New("the config is at fault")

// A configError matches ErrConfig and keeps its own message.
type configError struct{ error }

func (e configError) Is(target error) bool { return target == ErrConfig }
func (e configError) Unwrap() error        { return e.error }
