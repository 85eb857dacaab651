package notes_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"tandem/internal/notes"
)

const houseNote = "---\naliases:\n  - Rosebank\ntags: [property, \"home/upkeep\"]\nbought: 1998\n---\n" +
	"# House\n\n## Heating\n\nThe boiler is serviced by [[People/Imke Roos|Imke]].\n#winter\n\n" +
	"````md\n```sh\n# not a heading\n```\n# nor this\n````\nBleed the radiators.\n\n" +
	"### Learning C#\n\n## Garden ##\n\n![[pond.png]] Prune the quince.\n\nCellar\n------\nIt floods.\n\n---\nSandbags help.\n"

func TestAVaultAsPeopleHaveIt(t *testing.T) {
	r := newRig(t, "Home/House.md", houseNote, "Only a title.md", "", "Home/pond.png", "\x89PNG", "old.odt", "PK",
		".obsidian/workspace.md", "walrus", ".trash/Gone.md", "walrus", "~$lock.docx", "walrus",
		"clip.html", "<h1>Bees</h1><p>Feed them fondant.</p><script>walrus</script>",
		"windows.md", "\ufeff# Ferry\r\n\r\nIt sails at noon.\r\n",
		"ruled.md", "---\nA rule opens this\n\n# Kites\nUse ripstop.\n\n---\n",
		"drawing.md", "Plan\n\n"+strings.Repeat("QUJD+ef/", 400))
	for query, want := range map[string]string{
		"boiler servicing": "Home/House.md (House > Heating, line 11)",
		"radiator":         "Home/House.md (House > Heating,",
		"Imke Roos":        "Home/House.md (House > Heating,",
		"#winter":          "Home/House.md (House > Heating,",
		"learning":         "Home/House.md (House > Heating > Learning C#,",
		"Rosebank quince":  "Home/House.md (House > Garden,",
		"sandbags":         "Home/House.md (House > Cellar,",
		"Rosebank":         "Home/House.md",
		"upkeep":           "Home/House.md",
		"bought":           "Home/House.md (line 1)",
		"only a title":     "Only a title.md",
		"fondant":          "clip.html",
		"sails":            "windows.md (Ferry, line 3)",
		"ripstop":          "ruled.md (Kites,",
		"walrus":           "",
		"QUJD":             "",
	} {
		r.finds(query, want)
	}
	if got := r.update(); got.Notes != 6 || got.Attachments != 1 || fmt.Sprint(got.Ignored, got.Problems) != "[old.odt] []" {
		t.Errorf("report: %+v", got)
	}
}

func TestKeywordsInManyLanguages(t *testing.T) {
	r := newRig(t, "zh.md", "会议定在星期四下午，地点是上海办公室。猫在家。", "ja.md", "来週の出張は大阪です。ホテルは駅の近くです。",
		"ko.md", "서울에서 회의가 있습니다", "fr.md", "Le café ferme à midi, dit Zoë.", "de.md", "Die Häuser der Hauptstraße",
		"ru.md", "Полка с книгами", "tr.md", "Kitaplarımız Diyarbakır'da", "vi.md", "Đường phố Huế", "en.md", "Internet order 4821377")
	r.config.Embedder = nil
	r.Vault = r.another()
	for query, want := range map[string]string{
		"上海": "zh", "猫": "zh", "大阪へ行く": "ja", "ﾎﾃﾙ": "ja", "서울": "ko", "CAFE zoe": "fr", "cafe\u0301": "fr", "Haus": "de", "hauptstrasse": "de",
		"книга": "ru", "kitap": "tr", "DIYARBAKIR": "tr", "duong": "vi", "ordered": "en", "4821399": "", "interchangeable": "",
	} {
		r.says(r.finds(query, want).Notices, "no embedder is configured")
	}
}

func TestAQueryIsNeverSyntax(t *testing.T) {
	r := newRig(t, "a.md", "Rhubarb needs shade.", "b.md", "Custard")
	for _, query := range []string{`rhubarb"`, `NOT rhubarb`, `title:rhubarb`, `rhubarb* AND (`, `NEAR(rhubarb, 2`, `'; DROP TABLE files; -- rhubarb`, "^rhubarb\x00\xff"} {
		r.finds(query, "a.md")
	}
	r.finds(`"" * ()`, "")
	for _, query := range []string{" ", strings.Repeat("a", notes.MaxQuery+1)} {
		if _, err := r.Search(t.Context(), query, 1); !errors.Is(err, notes.ErrBadQuery) {
			t.Errorf("a query of %d bytes: %v", len(query), err)
		}
	}
}

func TestMeaningFindsWhatWordsMiss(t *testing.T) {
	var filler strings.Builder
	for i := range 600 { // more than a shortlist, and more than a block
		fmt.Fprintf(&filler, "# h%d\nw%d x%d\n", i, i, i%7)
	}
	r := newRig(t, "filler.md", filler.String(), "a.md", "red truck")
	r.says(r.finds("lorry", "").Notices, "searched by keyword alone: 601")
	r.update()
	r.finds("lorry", "a.md")
	r.write("b.md", "truck")
	r.finds("lorry", "b.md")

	r.embedder.fail = func([]string) error { return errDown }
	r.finds("lorry", "")
	r.says(r.finds("red", "a.md").Notices, "keyword alone", "connection refused")
}

func TestAPhraseAndATitleRankFirst(t *testing.T) {
	r := newRig(t, "a.md", "The key is in the shed, with a spare tyre.", "b.md", "The tyre is in the shed, with a spare key.", "Shed.md", "Creosote yearly.")
	r.finds("spare key", "b.md")
	r.finds("spare tyre", "a.md")
	r.finds("shed", "Shed.md")
}
