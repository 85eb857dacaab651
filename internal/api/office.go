package api

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tandem/internal/officedata"
	"tandem/skills/office"
)

func (s *server) officeRoutes() {
	route(s, get("/v1/office", "get-office", "Read the simulated office"), s.getOffice)
	route(s, withFile(get("/v1/office/files/{name}", "download-file", "Download a file of the office", http.StatusNotFound), bytesType), s.officeFile)
	route(s, post("/v1/office/reset", "reset-office", "Put the simulated office back as it began"), s.resetOffice)
}

// OfficeContents are all that the simulated office holds.
type OfficeContents struct {
	Now       time.Time             `json:"now" doc:"Its clock, which stands still."`
	Inbox     []officedata.Email    `json:"inbox" nullable:"false"`
	Events    []officedata.Event    `json:"events" nullable:"false"`
	Sent      []officedata.Sent     `json:"sent" nullable:"false"`
	Messages  []officedata.Message  `json:"messages" nullable:"false"`
	Reminders []officedata.Reminder `json:"reminders" nullable:"false"`
	Memories  []officedata.Memory   `json:"memories" nullable:"false"`
	Files     []OfficeFile          `json:"files" nullable:"false"`
}

// An OfficeFile is a spreadsheet or a deck.
type OfficeFile struct {
	Name       string    `json:"name"`
	Bytes      int64     `json:"bytes"`
	ModifiedAt time.Time `json:"modified_at"`
}

func (s *server) getOffice(ctx context.Context, _ *struct{}) (*reply[OfficeContents], error) {
	files, err := s.officeFiles()
	if err != nil {
		return nil, err
	}
	state, err := officedata.Load(ctx, s.Office)
	return answer(OfficeContents{
		Now: officedata.Now(), Inbox: orEmpty(state.Inbox), Events: orEmpty(state.Events), Sent: orEmpty(state.Sent),
		Messages: orEmpty(state.Messages), Reminders: orEmpty(state.Reminders), Memories: orEmpty(state.Memories), Files: orEmpty(files),
	}, err)
}

// officeFiles furnishes the office if no task has yet. It leaves out links, and the hidden drafts of files being written.
func (s *server) officeFiles() (files []OfficeFile, err error) {
	world, err := office.Open(s.Office)
	if err != nil {
		return nil, err
	}
	world.Close()
	err = fs.WalkDir(os.DirFS(officedata.Files(s.Office)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
			var info fs.FileInfo
			if info, err = entry.Info(); err == nil {
				files = append(files, OfficeFile{name, info.Size(), info.ModTime().UTC()})
			}
		}
		if errors.Is(err, fs.ErrNotExist) { // an undo or a reset has just removed it
			return nil
		}
		return err
	})
	return files, err
}

type fileRequest struct {
	Name string `path:"name"`
}

func (s *server) officeFile(_ context.Context, in *fileRequest) (*huma.StreamResponse, error) {
	files, err := s.officeFiles()
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(files, func(f OfficeFile) bool { return f.Name == in.Name }) {
		return nil, huma.Error404NotFound(fmt.Sprintf("the office has no file %.200q; GET /v1/office lists them", in.Name))
	}
	return s.attachment(in.Name, bytesType, func(w io.Writer) error {
		file, err := os.OpenInRoot(officedata.Files(s.Office), in.Name)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	}), nil
}

func (s *server) resetOffice(context.Context, *struct{}) (*reply[Office], error) {
	return answer(Office{Folder: s.Office}, office.Reset(s.Office))
}
