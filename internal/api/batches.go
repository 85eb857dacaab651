package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"path"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"tandem/harness"
	"tandem/internal/batch"
	"tandem/internal/queue"
)

const (
	previewRows   = 5
	maxCorrection = 1 << 20 // bytes
)

func (s *server) batchRoutes() {
	const notFound, conflict = http.StatusNotFound, http.StatusConflict
	const malformed, tooLarge = http.StatusBadRequest, http.StatusRequestEntityTooLarge
	upload := post("/v1/batches", "submit-batch", "Run each row of a CSV or JSONL file as a task", malformed, tooLarge)
	upload.DefaultStatus = http.StatusCreated
	routeWithBody[Upload](s, upload, s.submitBatch)
	preview := post("/v1/batches/preview", "preview-batch", "Show how a file would be read, and store nothing", malformed, tooLarge)
	routeWithBody[Upload](s, preview, s.previewBatch)

	route(s, get("/v1/batches", "list-batches", "List the batches, newest first"), s.listBatches)
	route(s, get("/v1/batches/{id}", "get-batch", "Read a batch's progress", notFound), s.getBatch)
	route(s, post("/v1/batches/{id}/cancel", "cancel-batch", "Cancel the rows that have not ended", notFound), s.cancelBatch)
	route(s, get("/v1/batches/{id}/rows", "list-rows", "List a batch's rows with their results", notFound), s.listRows)
	route(s, withFile(get("/v1/batches/{id}/results", "download-results", "Download the rows with their results", notFound), csvType, xlsxType, jsonlType), s.download)

	const correction = "/v1/batches/{id}/rows/{number}/correction"
	correct := put(correction, "correct-row", "Give a row a person's value", malformed, notFound, conflict, tooLarge)
	routeWithBody[NewValue](s, correct, s.correct)
	route(s, remove(correction, "delete-correction", "Take back a row's correction", notFound), s.deleteCorrection)
}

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
	if err := s.decode(in.body, MaxBody, &u); err != nil {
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
	if err := s.decode(in.body, MaxBody, &u); err != nil {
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

// BatchPath names a batch in a route. It is exported because huma reads only exported fields.
type BatchPath struct {
	ID string `path:"id"`
}

func (s *server) listBatches(ctx context.Context, in *PageQuery) (*reply[queue.BatchPage], error) {
	return answer(s.Queue.Batches(ctx, in.Cursor, in.Limit))
}

func (s *server) getBatch(ctx context.Context, in *BatchPath) (*reply[queue.Batch], error) {
	return answer(s.Queue.Batch(ctx, in.ID))
}

func (s *server) cancelBatch(ctx context.Context, in *BatchPath) (*reply[queue.Batch], error) {
	return answer(s.Queue.CancelBatch(ctx, in.ID))
}

type rowsRequest struct {
	BatchPath
	PageQuery
	NeedsReview bool `query:"needs_review" doc:"Only the rows that have ended, and are neither verified nor corrected."`
}

func (s *server) listRows(ctx context.Context, in *rowsRequest) (*reply[queue.RowPage], error) {
	return answer(s.Queue.Rows(ctx, in.ID, in.Cursor, in.Limit, in.NeedsReview))
}

// RowPath names a row in a route. It is exported because huma reads only exported fields.
type RowPath struct {
	BatchPath
	Number int `path:"number" minimum:"1" maximum:"1000000"`
}

// A NewValue is the body that corrects a row.
type NewValue struct {
	Value json.RawMessage `json:"value" doc:"It must fit the row's schema, if that has one."`
	Note  string          `json:"note,omitempty" maxLength:"2000"`
}

type correctRequest struct {
	RowPath
	body rawBody
}

func (r *correctRequest) Resolve(ctx huma.Context) []error { return r.body.Resolve(ctx) }

func (s *server) correct(ctx context.Context, in *correctRequest) (*reply[batch.Row], error) {
	var given NewValue
	if err := s.decode(in.body, maxCorrection, &given); err != nil {
		return nil, err
	}
	return answer(s.Queue.Correct(ctx, in.ID, in.Number, &batch.Correction{Value: given.Value, Note: given.Note}))
}

func (s *server) deleteCorrection(ctx context.Context, in *RowPath) (*reply[batch.Row], error) {
	return answer(s.Queue.Correct(ctx, in.ID, in.Number, nil))
}

type downloadRequest struct {
	BatchPath
	Format string `query:"format" enum:"csv,xlsx,jsonl" default:"csv" doc:"In xlsx, a spreadsheet takes no text for a number or a date."`
}

func (s *server) download(ctx context.Context, in *downloadRequest) (*huma.StreamResponse, error) {
	format := batch.Format(in.Format)
	kind := map[batch.Format]string{batch.CSV: csvType + "; charset=utf-8", batch.XLSX: xlsxType, batch.JSONL: jsonlType}[format]
	name, write, err := s.Queue.Export(ctx, in.ID, format)
	name = strings.TrimPrefix(strings.TrimSuffix(name, path.Ext(name))+"-results."+in.Format, "-")
	return s.attachment(name, kind, write), err
}
