package files

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/skills"
)

const maxListed = 500

type listForm struct {
	Folder string `json:"folder"`
}

type listed struct {
	Path     string `json:"path"`
	Kind     string `json:"kind"`
	Bytes    *int64 `json:"bytes,omitempty"`
	Modified string `json:"modified,omitempty"`
}

func (f *folder) listSkill() skills.Skill {
	return skills.Skill{
		Name:        "list_files",
		Description: "List the files and folders in a folder.",
		Effect:      skills.Read,
		Schema: json.RawMessage(`{"type":"object","properties":{
			"folder":{"type":"string","description":"a subfolder; leave out for the top"}
		},"additionalProperties":false}`),
		Examples: []skills.Example{
			example("What files are here?", `{}`),
			example("Show me what is in the receipts folder", `{"folder":"receipts"}`),
			example("Which file under photos/2024 is the largest?", `{"folder":"photos/2024"}`),
		},
		Execute: withForm(f.list),
	}
}

func (f *folder) list(_ context.Context, form listForm) (skills.Outcome, error) {
	dir, err := f.resolveFolder(form.Folder)
	if err != nil {
		return skills.Outcome{}, err
	}
	var left passedOver
	rows, lines := []listed{}, []string{}
	for name, info := range f.shown(dir, &left) {
		if len(rows) == maxListed {
			left.gaps = append(left.gaps, fmt.Sprintf("only the first %d names are listed; find others with search_files", maxListed))
			break
		}
		row := listed{Path: name, Kind: "other"}
		switch {
		case info.IsDir():
			row.Kind, name = "folder", name+"/"
		case info.Mode().IsRegular():
			row.Kind, row.Bytes, row.Modified = "file", new(info.Size()), info.ModTime().Format("2006-01-02 15:04")
		case info.Mode()&fs.ModeSymlink != 0:
			row.Kind = "link"
		}
		rows, lines = append(rows, row), append(lines, name)
	}
	if len(rows) == 0 {
		lines = []string{"There is nothing to list."}
	}
	return skills.Outcome{
		Value: jsonobj.Encode(rows), Answer: strings.Join(lines, "\n"), Notices: left.notices(),
		Evidence: covered("the folder was listed to its end", left.gaps),
	}, nil
}
