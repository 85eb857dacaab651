package files

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"tandem/internal/child"
	"tandem/internal/jsonobj"
	"tandem/internal/textfile"
	"tandem/skills"
)

// ShellSkill names the skill that runs commands. It should never be approved in advance.
const ShellSkill = "run_command"

const (
	shellTime  = time.Minute
	shownBytes = 16 << 10
	floodBytes = 16 << 20 // a command that writes this much is stopped
)

var errFlood = fmt.Errorf("it wrote more than %d MiB", floodBytes>>20)

type shellForm struct {
	Command string `json:"command"`
}

type ran struct {
	Status int    `json:"status"`
	Output string `json:"output"`
}

func (f *folder) shellSkill() skills.Skill {
	return skills.Skill{
		Name:        ShellSkill,
		Description: "Run a shell command in the folder.",
		Effect:      skills.UnrecoverableEmission,
		Schema: json.RawMessage(`{"type":"object","properties":{
			"command":{"type":"string","minLength":1,"maxLength":4000}
		},"required":["command"],"additionalProperties":false}`),
		Examples: []skills.Example{
			example("Run make test", `{"command":"make test"}`),
			example("Execute `git status` here", `{"command":"git status"}`),
			example("In the terminal, do tar czf site.tgz public", `{"command":"tar czf site.tgz public"}`),
		},
		Execute: withForm(f.runShell),
		Change: skills.Change{Destroys: func(context.Context, json.RawMessage) (string, error) {
			return "runs in " + f.dir + " with all your rights: it is not kept to that folder, and cannot be undone", nil
		}},
	}
}

func (f *folder) runShell(ctx context.Context, form shellForm) (skills.Outcome, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, shellTime, fmt.Errorf("it took more than %v", shellTime))
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	output := &head{stop: stop}
	cmd := child.Shell(ctx, f.dir, form.Command)
	cmd.Stdout, cmd.Stderr = output, output
	if err := cmd.Start(); err != nil {
		return skills.Outcome{}, fmt.Errorf("the shell did not start: %w", err)
	}
	_ = cmd.Wait() // the state says how it ended
	leftovers := child.KillTree(cmd.Process) == nil
	text, _ := textfile.Decode(child.ShellText(output.data))
	if ctx.Err() != nil {
		return skills.Outcome{}, skills.Errorf(skills.CodeEffectUnknown, "the command was stopped (%v), perhaps half done; check by hand. It began: %.200q", context.Cause(ctx), text)
	}
	state := cmd.ProcessState
	if state == nil {
		return skills.Outcome{}, errors.New("the shell was lost")
	}
	// A command that fails may still have changed things, so that is an outcome and not an error.
	outcome := skills.Outcome{Value: jsonobj.Encode(ran{state.ExitCode(), text}), Answer: strings.TrimRight(text, "\r\n")}
	outcome.Checks = []skills.Check{{Name: "exit_status", Passed: state.Success(), Detail: "the command ended with " + state.String()}}
	outcome.Gaps = []string{"nothing checks what a command did"}
	if outcome.Answer == "" {
		outcome.Answer = "The command wrote nothing."
	}
	if output.total > shownBytes {
		outcome.Notices = append(outcome.Notices, fmt.Sprintf("only the first %d of the command's %d bytes of output are shown", shownBytes, output.total))
	}
	if leftovers {
		outcome.Notices = append(outcome.Notices, "processes that the command left running were stopped")
	}
	return outcome, nil
}

// A head keeps the start of a command's output.
type head struct {
	data  []byte
	total int
	stop  context.CancelCauseFunc
}

func (h *head) Write(p []byte) (int, error) {
	h.data = append(h.data, p[:min(len(p), shownBytes-len(h.data))]...)
	if h.total += len(p); h.total > floodBytes {
		h.stop(errFlood)
	}
	return len(p), nil
}
