package homework

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/reportgen/reportgen/analyses/frame"
	"github.com/reportgen/reportgen/render/doc"
)

// moodleQuestion is a <question> of Moodle XML.
type moodleQuestion struct {
	XMLName  xml.Name  `xml:"question"`
	Type     string    `xml:"type,attr"`
	Category *string   `xml:"category>text,omitempty"`
	Name     *string   `xml:"name>text,omitempty"`
	Text     *richText `xml:"questiontext"`
	Feedback *richText `xml:"generalfeedback"` // shown only once the attempt is graded
	Grade    string    `xml:"defaultgrade,omitempty"`
}

type richText struct {
	Format string `xml:"format,attr"`
	Text   struct {
		HTML string `xml:",cdata"`
	} `xml:"text"`
	Files []attachment `xml:"file"`
}

type attachment struct {
	Name     string `xml:"name,attr"`
	Path     string `xml:"path,attr"`
	Encoding string `xml:"encoding,attr"`
	Content  string `xml:",chardata"`
}

// Moodle writes moodle.xml: one category, and in it one question for each variant.
type Moodle struct {
	out     io.Writer
	encoder *xml.Encoder
	name    string
	err     error
}

// NewMoodle starts the file on w, with a category of the given name.
func NewMoodle(w io.Writer, name string) *Moodle {
	m := &Moodle{out: w, encoder: xml.NewEncoder(w), name: name}
	m.encoder.Indent("  ", "  ")
	_, m.err = io.WriteString(w, xml.Header+"<quiz>\n")
	// A doubled slash is a slash in the name; a single one would start a subcategory.
	category := "$course$/top/" + strings.ReplaceAll(strings.Trim(name, "/"), "/", "//")
	m.encode(moodleQuestion{Type: "category", Category: &category})
	return m
}

func (m *Moodle) encode(q moodleQuestion) {
	if m.err == nil {
		m.err = m.encoder.Encode(q)
	}
}

// Add writes a variant as a cloze question with an answer box for each part that has a value.
// If no part has one, it is an essay question, because Moodle refuses a cloze without a box.
func (m *Moodle) Add(key *Key) error {
	if i := slices.IndexFunc(key.Questions, func(q Question) bool { return q.HasValue && !q.defined() }); i >= 0 {
		return fmt.Errorf("the answer to %q is undefined in variant %q", key.Questions[i].ID, key.Variant)
	}
	var text, feedback page
	if key.Title != "" {
		text.blocks([]doc.Block{doc.Heading{Text: doc.Plain(key.Title)}})
	}
	if key.Data != nil {
		text.add(`<p><a href="`, text.attach("data.csv", key.Data), `?forcedownload=1">data.csv</a></p>`)
	}
	name := strings.TrimSpace(m.name + " " + key.Variant)
	question := moodleQuestion{Type: "essay", Name: &name}
	weights, points := clozeWeights(key.Questions), 0.0
	text.add("<ol>")
	for i, q := range key.Questions {
		points += q.Points
		text.add("<li>")
		text.blocks(q.Ask)
		if q.HasValue {
			question.Type = "cloze"
			text.add(fmt.Sprintf("<p>{%d:NUMERICAL:=%s:%s}</p>", weights[i], tidy(q.Value, q.Tolerance), tidy(q.Tolerance, q.Tolerance)))
		}
		text.add("</li>")
		if len(q.Answer) > 0 {
			feedback.add(`<ol start="`, strconv.Itoa(i+1), `"><li>`)
			feedback.blocks(q.Answer)
			feedback.add("</li></ol>")
		}
	}
	text.add("</ol>")
	if question.Type == "essay" {
		question.Grade = tidy(points, 0)
	}
	question.Text, question.Feedback = text.richText(), feedback.richText()
	m.encode(question)
	return m.err
}

// Close ends the file. It does not close the writer.
func (m *Moodle) Close() error {
	if m.err == nil {
		_, m.err = io.WriteString(m.out, "\n</quiz>\n")
	}
	return m.err
}

// tidy writes v without its last digits, which differ between CPUs and which Moodle would show to
// the student, unless the tolerance is so small that they matter.
func tidy(v, tolerance float64) string {
	digits := 12
	if v == math.Trunc(v) || tolerance > 0 && tolerance < math.Abs(v)*1e-8 {
		digits = 17
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return frame.FormatNumber(rounded)
}

// clozeWeights scales the points of the questions with a value by the least factor that makes them
// whole, as a cloze needs them. A quiz rescales each question's total, so only their ratios count.
func clozeWeights(questions []Question) []int {
	const finest = 1000
	graded := slices.ContainsFunc(questions, func(q Question) bool { return q.HasValue && q.Points > 0 })
	weights := make([]int, len(questions))
	for factor, whole := 1.0, false; !whole && factor <= finest; factor++ {
		whole = true
		for i, q := range questions {
			scaled := q.Points * factor
			weights[i] = int(math.Round(scaled))
			whole = whole && (!q.HasValue || math.Abs(scaled-math.Round(scaled)) <= 1e-6*scaled)
			if q.Points > 0 || !graded { // Moodle divides by the total
				weights[i] = cmp.Or(weights[i], 1)
			}
		}
	}
	return weights
}
