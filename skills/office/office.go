// Package office is a simulated office for the agent: an inbox, a calendar, messages, reminders,
// memories and a folder of real spreadsheets and decks. Its clock stands still, and nothing leaves it.
package office

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/officedata"
	"tandem/skills"
	"tandem/skills/internal/blank"
	"tandem/skills/internal/deck"
	"tandem/skills/internal/outfile"
	"tandem/skills/internal/sheet"
)

const seedWorkbook = `{"filename":"budget.xlsx","rows":[["Item","Amount"],["Travel",4200],["Training",1850],["Software",2975]]}`

type office struct {
	dir   string
	files outfile.Folder
}

// Open returns the office whose state is in dir, which it fills on first use. Many may be open at once.
func Open(dir string) (skills.World, error) {
	o := office{dir: dir}
	err := prepare(dir, false)
	if err == nil {
		o.files.Root, err = os.OpenRoot(officedata.Files(dir))
	}
	if err != nil {
		return skills.World{}, fmt.Errorf("open the office: %w", err)
	}
	return skills.World{
		Skills: o.skills(), Now: officedata.Now(), Simulated: true, Recall: o.recall,
		Close: func() { _ = o.files.Root.Close() }, // it holds nothing unwritten
	}, nil
}

// Reset puts the office in dir back as it was at first. Its files are deleted.
func Reset(dir string) error { return prepare(dir, true) }

// Names returns the names of the office's skills.
func Names() (names []string) {
	for _, skill := range (office{}).skills() {
		names = append(names, skill.Name)
	}
	return names
}

func prepare(dir string, afresh bool) error {
	ctx, folder := context.Background(), officedata.Files(dir)
	return officedata.Prepare(ctx, dir, afresh, func() error {
		if afresh {
			if err := os.RemoveAll(folder); err != nil {
				return err
			}
		}
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		root, err := os.OpenRoot(folder)
		if err != nil {
			return err
		}
		defer root.Close()
		_, err = sheet.Create(outfile.Folder{Root: root}).Execute(ctx, json.RawMessage(seedWorkbook))
		return err
	})
}

func (o office) skills() []skills.Skill {
	return slices.Concat(o.mailSkills(), o.calendarSkills(), o.noteSkills(),
		[]skills.Skill{o.findFreeSlots(), o.listFiles(), sheet.Read(o.files), sheet.Create(o.files), deck.Create(o.files)})
}

// reading completes a skill that looks at the state.
func reading[F any](o office, skill skills.Skill, look func(officedata.State, F) (skills.Outcome, error)) skills.Skill {
	skill.Effect = skills.Read
	skill.Execute = func(ctx context.Context, args json.RawMessage) (skills.Outcome, error) {
		form, err := blank.Decode[F](args)
		if err != nil {
			return skills.Outcome{}, err
		}
		state, err := officedata.Load(ctx, o.dir)
		if err != nil {
			return skills.Outcome{}, err
		}
		return look(state, form)
	}
	return skill
}

// listing is the outcome of a read that found these things, each of which describes itself in a line.
func listing[T fmt.Stringer](found []T, ifNone string, notices ...string) skills.Outcome {
	if len(found) == 0 {
		return skills.Outcome{Value: json.RawMessage("[]"), Answer: ifNone}
	}
	lines := make([]string, len(found))
	for i, item := range found {
		lines[i] = item.String()
	}
	return skills.Outcome{Value: jsonobj.Encode(found), Answer: strings.Join(lines, "\n"), Notices: notices}
}

type listedFile struct {
	Path string `json:"path"`
}

func (f listedFile) String() string { return f.Path }

func (o office) listFiles() skills.Skill {
	return skills.Skill{
		Name: "list_files", Description: "List the names of the spreadsheets and decks.", Effect: skills.Read, Schema: blank.Form(),
		Examples: blank.Examples("Which files do I have?", `{}`, "Show my documents", `{}`, "Is there a spreadsheet of trips?", `{}`),
		Execute: func(context.Context, json.RawMessage) (skills.Outcome, error) {
			var found []listedFile
			err := fs.WalkDir(o.files.Root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), outfile.DraftPrefix) {
					found = append(found, listedFile{name})
				}
				return err
			})
			return listing(found, "There are no files."), err
		},
	}
}
