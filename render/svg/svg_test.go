package svg

import (
	"encoding/xml"
	"errors"
	"image/color"
	"strings"
	"testing"
	"unicode"

	"github.com/reportgen/reportgen/render/font"
	"github.com/reportgen/reportgen/render/scene"
)

var black = color.NRGBA{A: 255}

// image is what the tests read back.
type image struct {
	Title  string `xml:"title"`
	Labels []struct {
		Text string `xml:"text"`
		Uses []struct {
			Href string `xml:"href,attr"`
		} `xml:"use"`
	} `xml:"g"`
	Glyphs []struct {
		ID string `xml:"id,attr"`
	} `xml:"defs>path"`
}

func labelled(text string) *scene.Scene {
	return &scene.Scene{Width: 100, Height: 20, Items: []scene.Item{scene.Label{Text: text, Size: 8, Color: black}}}
}

func TestGlyphsAreDefinedOnce(t *testing.T) {
	data, err := Write(labelled("肉 a肉a"), "", font.Default())
	var got image
	if err = errors.Join(err, xml.Unmarshal(data, &got)); err != nil {
		t.Fatal(err)
	}
	uses := got.Labels[0].Uses
	if len(got.Glyphs) != 2 || len(uses) != 4 {
		t.Fatalf("%d glyphs are used %d times, want 2 and 4", len(got.Glyphs), len(uses))
	}
	for i, use := range uses {
		if want := "#" + got.Glyphs[i%2].ID; use.Href != want {
			t.Errorf("character %d is %s, want %s", i, use.Href, want)
		}
	}
}

func TestMissingCharacterIsAnError(t *testing.T) {
	_, err := Write(labelled("a\U0010FFFD"), "", font.Default())
	if missing, ok := errors.AsType[*font.MissingError](err); !ok || missing.Rune != 0x10FFFD {
		t.Errorf("got %v", err)
	}
}

func TestShapes(t *testing.T) {
	triangle := []scene.Point{{X: 1, Y: 1}, {X: 3.5, Y: 1}, {X: 3.45, Y: 0.5}}
	data, err := Write(&scene.Scene{Width: 10, Height: 10, Items: []scene.Item{
		scene.Path{Lines: [][]scene.Point{triangle, nil, triangle}, Closed: true, Fill: color.NRGBA{0, 0x72, 0xB2, 51}},
		scene.Path{Lines: [][]scene.Point{triangle[:2]}, Stroke: black, LineWidth: 0.5, Dashes: []float64{3, 2}},
		scene.Dots{Centres: triangle[:1], Radius: 2, Fill: black},
		scene.Dots{Centres: make([]scene.Point, 9), Radius: 1, Fill: black},
	}}, "", font.Default())
	if err = errors.Join(err, xml.Unmarshal(data, new(image))); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`<rect x="-8" y="-8" width="26" height="26" rx="3" fill="#fff"/>`,
		`<path fill="#0072b2" fill-opacity=".2" d="m1 1h2.5l-.05-.5zm0 0h2.5l-.05-.5z"/>`,
		`<path fill="none" stroke="#000000" stroke-width=".5" stroke-dasharray="3 2" d="m1 1h2.5"/>`,
		`<circle cx="1" cy="1" r="2"/>`,
		`marker-end="url(#d3)" d="m0 0h0 0 0 0 0 0 0 0"`,
	} {
		if !strings.Contains(string(data), want) {
			t.Errorf("%s is missing from\n%s", want, data)
		}
	}
}

func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{`</text><script>&amp;"']]>`, "大腸がん (人)", "a\x00\x1b\xff\uFFFE"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		data, err := Write(labelled(text), text, font.Default())
		if _, missing := errors.AsType[*font.MissingError](err); missing {
			data, err = Write(labelled(""), text, font.Default())
			text = "\x00"
		}
		var got image
		if err = errors.Join(err, xml.Unmarshal(data, &got)); err != nil {
			t.Fatal(err)
		}
		printable := !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar })
		if printable && (got.Title != text || got.Labels[0].Text != text) {
			t.Errorf("%q came back as %q and %q", text, got.Title, got.Labels[0].Text)
		}
	})
}
