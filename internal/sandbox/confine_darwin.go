package sandbox

// confine gives up opening files and sockets.
func confine() error { return forbidFiles() }
