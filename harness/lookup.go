package harness

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"tandem/skills"
)

// A reference is a skill in which a task may be looked up, such as the notes or the web.
type reference struct {
	skill skills.Skill
	suits skills.Suitability
}

func (r *run) addReference(skill skills.Skill, suits skills.Suitability) {
	known := slices.ContainsFunc(r.references, func(ref reference) bool { return ref.skill.Name == skill.Name })
	if known || skill.Effect != skills.Read || r.task.hasSchema() && !r.couldFitSchema(skill) {
		return
	}
	r.references = append(r.references, reference{skill, suits})
	slices.SortStableFunc(r.references, func(a, b reference) int { return cmp.Compare(a.suits, b.suits) })
}

// answerUnrouted answers a task that no skill fits: from a source if one has it, else by a model alone.
func (r *run) answerUnrouted(ctx context.Context) error {
	if answered, err := r.lookUp(ctx); answered || err != nil {
		return err
	}
	if r.task.hasWorld() && r.task.Mode != Direct {
		r.notice("nothing was changed, whatever the answer says; to have something done, begin with a plain verb, such as book, write or move")
	}
	return r.answerAlone(ctx)
}

// lookUp asks each reference in turn. A task that brings documents or a world is about those.
func (r *run) lookUp(ctx context.Context) (answered bool, err error) {
	if r.task.Mode == Direct || len(r.task.Documents) > 0 || r.task.hasWorld() {
		return false, nil
	}
	before := r.result.Route
	for _, ref := range r.references {
		r.progress("looking the task up with %s", ref.skill.Name)
		r.result.Route = Route{Skill: ref.skill.Name, By: byParser} // so that a failure is put down to it
		r.spent.Calls++                                             // held back, so that the planner can still answer alone
		read, err := r.read(ctx, ref.skill)
		r.spent.Calls--
		if errors.Is(err, skills.ErrNotForSkill) || err != nil && slices.Contains([]string{CodeOverBudget, CodeBadReply}, failure(err).Code) {
			r.notice("%s was considered, but %v", ref.skill.Name, err)
			continue
		}
		if err != nil {
			return false, err
		}
		r.setRoute(ref.skill.Name, byParser)
		r.noteUnread(&read)
		return true, r.carryOut(ctx, ref.skill, read)
	}
	r.result.Route = before
	return false, nil
}

// passedOverSource reports whether routing preferred a skill to the source that the task's words name.
func (r *run) passedOverSource(c choice) bool {
	worded := len(r.task.Documents) == 0 && !r.task.hasSchema() && c.by != byCaller && c.skill.Effect == skills.Read
	return worded && !r.intended[c.skill.Name] && slices.Contains(slices.Collect(maps.Values(r.intended)), true)
}
