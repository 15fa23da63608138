package pdf

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
)

// resources are the fonts, pictures, opacities and compressed content that pages refer to.
//
// They bypass fpdf, which takes milliseconds for each font, has no characters above U+FFFF, writes
// pictures in map order and builds a compressor for each page. They are appended to its file as an
// incremental update (ISO 32000-1, 7.5.6), which replaces the objects that fpdf left empty.
type resources struct {
	fonts    []*subset
	pictures []*picture
	alphas   [256]bool
	contents [][]byte // of the pages from firstContent on

	firstContent int
	compressor   *zlib.Writer
}

// fpdf's numbers for the resource dictionary that all pages share, and for a page's content.
const resourceObject = 2

func contentObject(page int) int { return 2 + 2*page }

func newCompressor(w io.Writer) *zlib.Writer {
	compressor, _ := zlib.NewWriterLevel(w, zlib.BestSpeed) // only a bad level fails
	return compressor
}

// addContent keeps a compressed copy of a page's content. Pages come in order.
func (r *resources) addContent(page int, content []byte) {
	if r.compressor == nil {
		r.compressor, r.firstContent = newCompressor(nil), page
	}
	var b bytes.Buffer
	r.compressor.Reset(&b)
	_, _ = r.compressor.Write(content) // a Buffer never fails
	_ = r.compressor.Close()
	r.contents = append(r.contents, b.Bytes())
}

// appendTo completes a file that fpdf wrote.
func (r *resources) appendTo(file []byte) ([]byte, error) {
	u, err := newUpdate(file)
	if err != nil {
		return nil, err
	}
	copy(file, "%PDF-1.4") // the first version with opacity

	dictionary := []byte("/Font<<")
	for _, f := range r.fonts {
		dictionary = fmt.Appendf(dictionary, "%s%d 0 R", f.operand, f.write(u))
	}
	dictionary = append(dictionary, ">>/XObject<<"...)
	for i, p := range r.pictures {
		dictionary = fmt.Appendf(dictionary, "%s %d 0 R", pictureName(i), p.write(u))
	}
	dictionary = append(dictionary, ">>/ExtGState<<"...)
	for alpha, used := range r.alphas {
		if used {
			dictionary = fmt.Appendf(dictionary, "/A%d<</ca %.3f/CA %.3[2]f>>", alpha, float64(alpha)/255)
		}
	}
	u.object(resourceObject, "<<%s>>>>", dictionary)
	for i, content := range r.contents {
		u.stream(contentObject(r.firstContent+i), "/Filter/FlateDecode", literally(content))
	}
	return u.finish(), nil
}
