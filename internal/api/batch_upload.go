package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"tandem/harness"
	"tandem/internal/batch"
	"tandem/internal/queue"
)

const previewRows = 5

// An Upload is a file of tasks, with what `tandem batch` takes as flags.
type Upload struct {
	Name            string          `json:"name" maxLength:"255" doc:"The file's name."`
	Data            []byte          `json:"data" doc:"Its bytes, in any encoding that tandem batch reads."`
	Template        string          `json:"template,omitempty" maxLength:"65536" doc:"Builds each task from {{column}}s. Default: the column input."`
	DocumentColumns []string        `json:"document_columns,omitempty" maxItems:"100" doc:"Columns to pass as documents."`
	Schema          json.RawMessage `json:"schema,omitempty" doc:"For every row, as are skill, mode and fast."`
	Skill           string          `json:"skill,omitempty"`
	Mode            harness.Mode    `json:"mode,omitempty" enum:"auto,agent,planner,worker,direct,raw,native"`
	Fast            bool            `json:"fast,omitempty"`
}

// flagsAsFields rewords the refusals of package batch, which name the command's flags.
var flagsAsFields = strings.NewReplacer("--template", "template", "--document-column", "document_columns", "--schema", "schema")

// read gives a *queue.InvalidError for a fault of the file or the options.
func (s *server) read(u Upload) (batch.Layout, []batch.Item, error) {
	every := harness.Task{Schema: u.Schema, Skill: u.Skill, Mode: u.Mode, Fast: u.Fast}
	if string(u.Schema) == "null" {
		every.Schema = nil
	}
	layout, items, err := batch.Read(batch.Config{Input: bytes.NewReader(u.Data), Name: u.Name, Template: u.Template, DocumentColumns: u.DocumentColumns, Every: every})
	if err != nil {
		return layout, nil, &queue.InvalidError{Code: harness.CodeInvalidTask, Message: flagsAsFields.Replace(err.Error())}
	}
	return layout, items, s.Queue.Vet(every, items)
}

type uploadRequest struct{ body rawBody }

func (r *uploadRequest) Resolve(ctx huma.Context) []error { return r.body.Resolve(ctx) }

type uploadReply struct {
	Location string `header:"Location" doc:"Where the batch can be read."`
	Body     queue.Batch
}

func (s *server) submitBatch(ctx context.Context, in *uploadRequest) (*uploadReply, error) {
	var u Upload
	defer in.body.release()
	if err := s.decode(&in.body, MaxBody, &u); err != nil {
		return nil, err
	}
	layout, items, err := s.read(u)
	if err != nil {
		return nil, err
	}
	b, err := s.Queue.SubmitBatch(ctx, layout, items)
	return &uploadReply{"/v1/batches/" + b.ID, b}, err
}

// A Preview shows how a file would be read.
type Preview struct {
	Columns []string     `json:"columns" nullable:"false"`
	Total   int          `json:"total" doc:"How many rows it has."`
	Notices []string     `json:"notices,omitempty"`
	Rows    []PreviewRow `json:"rows" nullable:"false" doc:"The first five."`
	Problem string       `json:"problem,omitempty" doc:"Why the upload would be refused."`
}

// A PreviewRow has the input of its task, or why it would fail.
type PreviewRow struct {
	Line  int      `json:"line"`
	Cells []string `json:"cells" nullable:"false"`
	Input string   `json:"input,omitempty"`
	Error string   `json:"error,omitempty"`
}

func (s *server) previewBatch(_ context.Context, in *uploadRequest) (*reply[Preview], error) {
	var u Upload
	defer in.body.release()
	if err := s.decode(&in.body, MaxBody, &u); err != nil {
		return nil, err
	}
	layout, items, err := s.read(u)
	p := Preview{Total: len(items), Notices: layout.Notices, Rows: []PreviewRow{}}
	if refusal, ok := errors.AsType[*queue.InvalidError](err); ok {
		p.Problem, err = refusal.Message, nil
	}
	if layout.Columns == nil { // the options stopped the reading before the header
		layout, _, _ = batch.Read(batch.Config{Input: bytes.NewReader(u.Data), Name: u.Name})
	}
	p.Columns = append([]string{}, layout.Columns...)
	for _, item := range items[:min(len(items), previewRows)] {
		row := PreviewRow{Line: item.Line, Cells: item.Cells, Input: item.Task.Input}
		if item.Refusal != nil {
			row.Error = item.Refusal.Message
		}
		p.Rows = append(p.Rows, row)
	}
	return answer(p, err)
}
