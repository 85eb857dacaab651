package eval

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/officedata"
)

// A Task is a request, the world that it starts in, and what must come of it.
type Task struct {
	Name, Family, Input string
	Unseen              bool // it is held back from tuning

	files  map[string]string // if set, the task is in a folder of these files, and not in the office
	extra  officedata.State  // mail, events and memories besides the office's own
	wants  []want            // every change, and no other
	answer matcher           // for a question
}

// Select returns the tasks of a set: tuning, unseen or all. Any names, of tasks or of families, narrow it.
func Select(set string, names []string) ([]Task, error) {
	tasks := tuningTasks()
	unseen := unseenTasks()
	for i := range unseen {
		unseen[i].Unseen = true
	}
	switch set {
	case "tuning":
	case "unseen":
		tasks = unseen
	case "all":
		tasks = append(tasks, unseen...)
	default:
		return nil, fmt.Errorf("there is no set %q; the sets are tuning, unseen and all", set)
	}
	var known []string
	for _, t := range tasks {
		known = append(known, t.Name, t.Family)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			slices.Sort(known)
			return nil, fmt.Errorf("the set %s has no task or family %q; it has: %s", set, name, strings.Join(slices.Compact(known), ", "))
		}
	}
	return slices.DeleteFunc(tasks, func(t Task) bool {
		return len(names) > 0 && !slices.Contains(names, t.Name) && !slices.Contains(names, t.Family)
	}), nil
}
