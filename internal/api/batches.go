package api

import (
	"context"
	"net/http"

	"tandem/internal/queue"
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
