// Package table is the built-in skill that answers a question about a CSV, TSV or xlsx file.
//
// Code links the question to the table and lists the queries that it may mean, a model chooses, and
// code computes. No row of the table ever enters a prompt.
package table

import (
	"encoding/json"
	"slices"

	"tandem/internal/document/grid"
	"tandem/internal/jsonobj"
	"tandem/internal/schema"
	"tandem/skills"
	"tandem/skills/internal/label"
	"tandem/skills/table/internal/wording"
)

const filtersSchema = `{"type": "array", "maxItems": 20, "items": {
      "type": "object",
      "properties": {
        "column": {"type": "string"},
        "is": {"enum": ["=", "!=", "<", "<=", ">", ">=", "contains", "lacks", "empty", "filled", "below", "above"]},
        "values": {"type": "array", "maxItems": 200, "items": {"type": "string"}},
        "other": {"type": "string", "description": "a column to compare with, in place of values"}
      },
      "required": ["column", "is"],
      "additionalProperties": false
    }}`

const formSchema = `{
  "type": "object",
  "properties": {
    "op": {"enum": ["lookup", "list", "count", "distinct", "sum", "mean", "median", "min", "max", "most", "least", "first", "last", "difference", "distance", "share"]},
    "column": {"type": "string", "description": "the column that is given back or computed on"},
    "measure": {"enum": ["count", "distinct", "sum", "mean", "median", "min", "max"], "description": "what groups are ranked by, or two sides compared by"},
    "by": {"type": "string", "description": "the column that most and least rank by"},
    "group": {"type": "string", "description": "compute a figure for each value of this column"},
    "period": {"enum": ["year", "month"], "description": "what is kept of the dates in group, or else in column"},
    "where": ` + filtersSchema + `,
    "versus": ` + filtersSchema + `,
    "table": {"type": "string", "description": "the document or sheet, if there are several"},
    "csv": {"type": "string", "description": "the table itself, for a call without documents"}
  },
  "required": ["op"],
  "additionalProperties": false
}`

// Skill returns the table skill.
func Skill() skills.Skill {
	s := skills.Skill{
		Name:        "table",
		Description: "A question about the rows of an attached CSV or spreadsheet.",
		Effect:      skills.Read,
		Schema:      json.RawMessage(formSchema),
		Examples: []skills.Example{
			example("What is the total amount for region North?", `{"op":"sum","column":"Amount","where":[{"column":"Region","is":"=","values":["North"]}]}`, 150),
			example("Which region has the most rows?", `{"op":"most","column":"Region","measure":"count"}`, "North"),
			example("How many rows have an amount over 50?", `{"op":"count","where":[{"column":"Amount","is":">","values":["50"]}]}`, 2),
		},
		Execute: newJob(skills.Task{}).execute,
	}
	s.For = func(task skills.Task) (skills.Skill, skills.Suitability) {
		j, bound := newJob(task), s
		bound.Execute = j.execute
		bound.Reading.Read = j.read
		if !suits(task) {
			return bound, skills.Unsuited
		}
		return bound, skills.Intended
	}
	return s
}

func example(task, query string, value any) skills.Example {
	args, _ := jsonobj.Parse(json.RawMessage(query))
	args = args.With("csv", jsonobj.Encode("Region,Amount\nNorth,120\nSouth,75\nNorth,30\n"))
	return skills.Example{Task: task, Args: args.JSON(), Value: jsonobj.Encode(value)}
}

func suits(task skills.Task) bool {
	isOther := func(d skills.Document) bool { return !grid.Is(d.Name, d.Data) }
	if len(task.Documents) == 0 || slices.ContainsFunc(task.Documents, isOther) && !isForTables(task) {
		return false
	}
	return len(task.Schema) == 0 || wording.CouldBeQuery(task.Input) && asksOneAnswer(task.Schema)
}

// asksOneAnswer reports a schema of one plain value, bare or in its only field, that is no label.
func asksOneAnswer(raw json.RawMessage) bool {
	compiled, err := schema.Compile(raw)
	if err != nil {
		return false
	}
	name, fields := "", compiled.Fields()
	if len(fields) == 1 {
		name, raw = fields[0].Name, fields[0].Schema
	}
	var node struct {
		Properties, Items json.RawMessage
	}
	_ = json.Unmarshal(raw, &node) // the schema true has neither
	_, isLabel := label.Of(name, raw, "")
	return len(fields) <= 1 && !isLabel && node.Properties == nil && node.Items == nil
}
