package polygon

import (
	"encoding/json"

	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/polygon/internal/wording"
)

const formSchema = `{
  "type": "object",
  "properties": {
    "n": {"type": "integer", "description": "the number of sides"},
    "num_removed": {"type": "integer", "minimum": 0, "description": "how many chords are left out"},
    "removed_type": {"enum": ["NONE", "SIDE", "SHORT_DIAGONAL", "LONG_OR_OPPOSITE"], "description": "which chord is left out"},
    "count": {"enum": ["triangles", "regions", "intersections"], "default": "triangles", "description": "what to count"}
  },
  "required": ["n", "num_removed", "removed_type"],
  "additionalProperties": false
}`

// Skill returns the polygon skill.
func Skill() skills.Skill {
	return skills.Skill{
		Name:        "polygon",
		Description: "Count the triangles, regions or intersections in a regular polygon with its diagonals.",
		Effect:      skills.Read,
		Schema:      json.RawMessage(formSchema),
		Examples: []skills.Example{
			example("A regular octagon has all its diagonals. Count the regions.", form{8, 0, removedNone, countRegions}, 80),
			example("How many crossing points do the diagonals of a regular 12-gon have?", form{12, 0, removedNone, countIntersections}, 301),
			example("How many triangles are in a regular pentagon with its diagonals?", form{5, 0, removedNone, countTriangles}, 35),
			example("Draw all diagonals of a regular heptagon and erase a side. How many pieces?", form{7, 1, removedSide, countRegions}, 49),
			example("A regular decagon has every diagonal but one between opposite corners. How many crossing points?", form{10, 1, removedLong, countIntersections}, 157),
			example("Join all corners of a regular 9-gon, except one short diagonal. How many triangles?", form{9, 1, removedShort, countTriangles}, 1211),
		},
		Execute: execute,
		Reading: skills.Reading{
			Instructions: "Describe the figure. Do not solve.",
			Kinds:        []skills.ReadingKind{skills.Choosing},
			Form:         formFor,
			Ground:       ground,
		},
	}
}

func example(task string, f form, value int) skills.Example {
	return skills.Example{Task: task, Args: jsonobj.Encode(f), Value: jsonobj.Encode(value)}
}

// formFor offers only the task's own sizes. It asks which chord is left out before how many,
// because a small model that has said "one" can no longer say "none".
func formFor(task string) (json.RawMessage, error) {
	sizes := wording.Read(task).Sizes
	if len(sizes) == 0 {
		return nil, skills.Errorf(skills.CodeMissingValue, `the task names no polygon; say which, such as "a regular hexagon" or "a regular 12-gon"`)
	}
	if len(sizes) == 1 {
		if _, err := newFigure(form{N: sizes[0], RemovedType: removedNone}); err != nil {
			return nil, err
		}
	}
	return jsonobj.Schema(jsonobj.Object{
		{Key: "n", Value: jsonobj.Enum(sizes...)},
		{Key: "removed_type", Value: jsonobj.Enum(removedNone, removedSide, removedShort, removedLong)},
		{Key: "num_removed", Value: jsonobj.Enum(0, 1, 2)},
		{Key: "count", Value: jsonobj.Enum(countTriangles, countRegions, countIntersections)},
	}), nil
}
