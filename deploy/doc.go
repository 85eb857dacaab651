// Package deploy holds the files that run and monitor tandem in production, which
// docs/production.md and docs/monitoring.md explain. Its only code is the tests that keep them
// true to the program.
package deploy
