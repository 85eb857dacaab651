package api

import (
	"context"
	"encoding/json"
	"path"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"tandem/internal/batch"
	"tandem/internal/queue"
)

const maxCorrection = 1 << 20 // bytes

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
	defer in.body.release()
	if err := s.decode(&in.body, maxCorrection, &given); err != nil {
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
