package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"tandem/internal/document"
	"tandem/internal/textfile"
)

// readTimeout bounds the unpacking of a PDF or Office file, which its size does not.
const readTimeout = time.Minute

const maxTitle = 200

// A Page is the text at a URL. The document's Name is that URL, after redirects.
type Page struct {
	*document.Document
	Title string // may be empty
}

// A response is a page as it arrived.
type response struct {
	url         *url.URL
	contentType string
	body        []byte
}

// mediaType goes by the content where the server says nothing useful.
func (r response) mediaType() string {
	kind, _, _ := mime.ParseMediaType(r.contentType)
	if (kind == "" || kind == "application/octet-stream") && r.body != nil {
		kind, _, _ = mime.ParseMediaType(http.DetectContentType(r.body))
	}
	return kind
}

func (r response) isMedia() bool {
	family, _, _ := strings.Cut(r.mediaType(), "/")
	return slices.Contains([]string{"image", "audio", "video", "font"}, family)
}

func (r response) read(ctx context.Context) (*Page, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	page, name, body := new(Page), "page", r.body
	switch kind := r.mediaType(); {
	case bytes.HasPrefix(body, []byte("%PDF-")):
	case kind == "text/html" || kind == "application/xhtml+xml":
		name = "page.html"
		page.Title, body = article(r.decoded())
	case strings.HasPrefix(kind, "text/"):
		body = r.decoded()
	}
	var err error
	switch page.Document, err = document.Read(ctx, name, body); {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("its text could not be unpacked within %s", readTimeout)
	case err != nil:
		return nil, errors.New(strings.Replace(err.Error(), fmt.Sprintf("%q", name), "it", 1))
	case strings.TrimSpace(page.Text) == "":
		return nil, errors.New("it has no text; if it needs JavaScript, save it from a browser and give it with --file")
	}
	address := *r.url
	address.Fragment = ""
	page.Name = address.String()
	for _, lines := range [][]string{page.Notices, page.Unread} {
		for i, line := range lines {
			lines[i] = page.Name + strings.TrimPrefix(line, name)
		}
	}
	return page, nil
}

// decoded follows the charset of the header or the page, unless the text is plainly Unicode:
// servers often name a default that their pages do not use. With none it is Windows-1252, as in a browser.
func (r response) decoded() []byte {
	encoding, name, _ := charset.DetermineEncoding(r.body, r.contentType)
	if text, ok := textfile.Decode(r.body); ok && name != "iso-2022-jp" {
		return []byte(text)
	}
	text, _ := encoding.NewDecoder().Bytes(r.body) // it replaces, and never fails
	return text
}

// article returns a page's title, and the page without its menus.
func article(source []byte) (title string, rest []byte) {
	root, err := html.Parse(bytes.NewReader(source))
	if err != nil {
		return "", source
	}
	var menus []*html.Node
	for n := range root.Descendants() {
		switch {
		case n.Type != html.ElementNode:
		case n.Data == "title" && n.Namespace == "" && n.FirstChild != nil && title == "":
			title = strings.Join(strings.Fields(n.FirstChild.Data), " ")
		case n.Data == "nav" || slices.Contains(n.Attr, html.Attribute{Key: "role", Val: "navigation"}):
			menus = append(menus, n)
		}
	}
	if len(title) > maxTitle {
		title = ""
	}
	for _, menu := range menus {
		menu.Parent.RemoveChild(menu)
	}
	var out bytes.Buffer
	if len(menus) == 0 || html.Render(&out, root) != nil {
		return title, source
	}
	return title, out.Bytes()
}
