package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"golang.org/x/sys/windows/svc"
	"golang.org/x/sys/windows/svc/eventlog"
)

const (
	serviceName     = "tandem"
	serviceStopHint = 30 * time.Second
	serviceEventID  = 1
)

// underServiceManager serves as a Windows service if it was started as one. A service must report
// its state, gets no signals, and has no standard error, so it logs to the event log.
func underServiceManager(ctx context.Context, stderr io.Writer, serve func(context.Context, io.Writer) error) error {
	if isService, err := svc.IsWindowsService(); err != nil || !isService {
		return serve(ctx, stderr)
	}
	events, err := eventlog.Open(serviceName)
	if err != nil {
		return fmt.Errorf("open the event log: %w", err)
	}
	defer events.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &service{stop: stop, serve: func() error {
		err := serve(ctx, eventWriter{events})
		if err != nil {
			_ = events.Error(serviceEventID, err.Error()) // there is nowhere else to say it
		}
		return err
	}}
	if err := svc.Run(serviceName, s); err != nil {
		return err
	}
	return s.err
}

type service struct {
	serve func() error
	stop  func()
	err   error
}

func (s *service) Execute(_ []string, requests <-chan svc.ChangeRequest, status chan<- svc.Status) (ownCode bool, code uint32) {
	done := make(chan error, 1)
	go func() { done <- s.serve() }()
	status <- svc.Status{State: svc.Running, Accepts: svc.AcceptStop | svc.AcceptShutdown}
	for {
		select {
		case s.err = <-done:
			if s.err != nil {
				return true, exitFailed
			}
			return false, exitOK
		case request := <-requests:
			switch request.Cmd {
			case svc.Stop, svc.Shutdown:
				status <- svc.Status{State: svc.StopPending, WaitHint: uint32(serviceStopHint.Milliseconds())}
				s.stop()
			case svc.Interrogate:
				status <- request.CurrentStatus
			}
		}
	}
}

// An eventWriter makes one event of each write, which is one record of a slog handler.
type eventWriter struct{ events *eventlog.Log }

func (w eventWriter) Write(record []byte) (int, error) {
	line, report := strings.TrimSpace(string(record)), w.events.Info
	switch {
	case strings.Contains(line, "level=ERROR"), strings.Contains(line, `"level":"ERROR"`):
		report = w.events.Error
	case strings.Contains(line, "level=WARN"), strings.Contains(line, `"level":"WARN"`):
		report = w.events.Warning
	}
	return len(record), report(serviceEventID, line)
}
