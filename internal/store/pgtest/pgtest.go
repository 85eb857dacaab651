// Package pgtest starts a private PostgreSQL server for a test, from the installed binaries.
package pgtest

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
)

// A Server listens on loopback until its test ends.
type Server struct {
	t         testing.TB
	bin, dir  string
	port      int
	databases atomic.Int64
}

// Start creates and starts a server. Without the binaries it skips the test, or fails it where CI is set.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, bin: findBinaries()}
	if s.bin == "" {
		const missing = "PostgreSQL is not installed: initdb is neither on the PATH nor under /usr/lib/postgresql"
		if os.Getenv("CI") != "" {
			t.Fatal(missing)
		}
		t.Skip(missing)
	}
	var err error
	s.dir, err = os.MkdirTemp("", "tandem-pg-") // unlike t.TempDir, another user can be let into it
	s.check(err)
	t.Cleanup(func() { s.check(os.RemoveAll(s.dir)) })
	s.check(giveToServerUser(s.dir))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.check(err)
	s.port = listener.Addr().(*net.TCPAddr).Port
	s.Run("initdb", "-D", "data", "-U", "tandem", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
	s.check(listener.Close())
	s.Resume()
	t.Cleanup(func() { _ = s.command("pg_ctl", "-D", "data", "-m", "immediate", "stop").Run() }) // it may be down already
	return s
}

func findBinaries() string {
	if path, err := exec.LookPath("initdb"); err == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			return filepath.Dir(path)
		}
	}
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1])
	}
	return ""
}

// NewDatabase creates an empty database and returns its URL.
func (s *Server) NewDatabase() string {
	s.t.Helper()
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, s.url("postgres"))
	s.check(err)
	defer conn.Close(ctx)
	name := fmt.Sprint("test", s.databases.Add(1))
	_, err = conn.Exec(ctx, "CREATE DATABASE "+name)
	s.check(err)
	return s.url(name)
}

func (s *Server) url(database string) string {
	return fmt.Sprintf("postgres://tandem@127.0.0.1:%d/%s?sslmode=disable", s.port, database)
}

// Crash stops the server without a checkpoint.
func (s *Server) Crash() { s.Run("pg_ctl", "-D", "data", "-m", "immediate", "stop") }

// Resume starts the server on the same port.
func (s *Server) Resume() {
	options := fmt.Sprintf("-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=200", s.port)
	if _, measured := s.t.(*testing.B); !measured {
		options += " -c fsync=off" // it only matters if the machine goes down
	}
	s.Run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")
}

// Run runs one of PostgreSQL's programs in the server's folder.
func (s *Server) Run(program string, args ...string) {
	s.t.Helper()
	if out, err := s.command(program, args...).CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		s.t.Fatalf("%s: %v\n%s\n%s", program, err, out, log)
	}
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.bin, program), args...)
	cmd.Dir = s.dir
	runAsServerUser(cmd)
	return cmd
}

func (s *Server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
