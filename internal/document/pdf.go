package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"tandem/internal/lazy"
)

const (
	pdfsAtOnce     = 2
	pdfMemoryPages = 512 << 20 >> 16 // WebAssembly's pages are 64 KiB
	pdfTimeLimit   = 2 * time.Minute

	// Compiling the engine takes seconds, which a short file does not earn back.
	tinyPDF  = 16 << 10
	smallPDF = 1 << 20
	fewPages = 6
)

var (
	interpretedEngine = sync.OnceValues(func() (pdfium.Pool, error) { return startEngine(wazero.NewRuntimeConfigInterpreter()) })
	compiledEngine    = sync.OnceValues(func() (pdfium.Pool, error) { return startEngine(wazero.NewRuntimeConfig()) })
)

// startEngine runs PDFium as WebAssembly, with no files and capped memory.
func startEngine(runtime wazero.RuntimeConfig) (pdfium.Pool, error) {
	runtime = runtime.WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(pdfMemoryPages).WithCloseOnContextDone(true)
	return webassembly.Init(webassembly.Config{
		MaxTotal: pdfsAtOnce, FSConfig: wazero.NewFSConfig(), RuntimeConfig: runtime, Stdout: io.Discard, Stderr: io.Discard,
	})
}

// isPDF allows for the junk that some servers put before the header.
func isPDF(name string, data []byte) bool {
	at := bytes.Index(data[:min(len(data), 1024)], []byte("%PDF-"))
	return at == 0 || at > 0 && strings.EqualFold(path.Ext(name), ".pdf")
}

var pageObject = lazy.Regexp(`/Type\s*/Page\b`)

// isShortPDF guesses without opening the file, in which the pages may be packed out of sight.
func isShortPDF(data []byte) bool {
	if len(data) <= tinyPDF || len(data) > smallPDF {
		return len(data) <= tinyPDF
	}
	pages := len(pageObject().FindAllIndex(data, fewPages+1))
	return pages > 0 && pages <= fewPages
}

func readPDF(ctx context.Context, data []byte, d *Document) error {
	engine := compiledEngine
	if isShortPDF(data) {
		engine = interpretedEngine
	}
	pool, err := engine()
	var instance pdfium.Pdfium
	if err == nil {
		instance, err = pool.GetInstanceWithContext(ctx)
	}
	if err != nil {
		return fmt.Errorf("cannot be read, since the PDF engine did not start: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, pdfTimeLimit)
	defer cancel()
	killed := make(chan struct{})
	spare := context.AfterFunc(ctx, func() { _ = instance.Kill(); close(killed) })
	err = readPages(instance, data, d)
	if !spare() {
		<-killed
		return fmt.Errorf("was not read within %s; split it", pdfTimeLimit)
	}
	_ = instance.Close() // it holds only memory
	return err
}

func readPages(instance pdfium.Pdfium, data []byte, d *Document) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // a killed instance has no worker
			err = damagedPDF(fmt.Errorf("%v", cause))
		}
	}()
	file, err := instance.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return errors.New("is encrypted; save a copy with no password")
	}
	if err != nil {
		return damagedPDF(err)
	}
	pages, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: file.Document})
	if err != nil {
		return damagedPDF(err)
	}
	var text strings.Builder
	var blank []int
	for i := range pages.PageCount {
		page, err := instance.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: file.Document, Index: i}}})
		if err != nil {
			return damagedPDF(fmt.Errorf("page %d: %w", i+1, err))
		}
		if strings.TrimSpace(page.Text) == "" {
			blank = append(blank, i+1)
			continue
		}
		d.parts = append(d.parts, part{text.Len(), fmt.Sprintf("page %d", i+1)})
		// PDFium writes U+0002 or U+FFFE for a hyphen that ends a line.
		text.WriteString(strings.NewReplacer("\x02", "-", "\ufffe", "-", "\x00", "").Replace(unixLines(page.Text)) + "\n\n")
		if text.Len() > maxText {
			return errTooMuchText
		}
	}
	if len(blank) == pages.PageCount {
		return errors.New("has no text, so it is probably a scan; run it through OCR first")
	}
	if len(blank) > 0 {
		d.Unread = append(d.Unread, fmt.Sprintf("%s has no text on %d of its pages, from page %d on; if they are scans, they were not read", d.Name, len(blank), blank[0]))
	}
	d.Text = text.String()
	return nil
}

func damagedPDF(cause error) error {
	return fmt.Errorf("is a damaged PDF (%w); export it again", cause)
}
