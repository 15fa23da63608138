package pdf

import (
	"bytes"
	"fmt"
	"strconv"
)

// resources are the fonts, pictures and opacities that pages refer to.
//
// They bypass fpdf, which takes milliseconds for each font, has no characters above U+FFFF and
// writes pictures in map order. fpdf points every page at one resource dictionary, so an
// incremental update (ISO 32000-1, 7.5.6) that replaces that object supplies them all.
type resources struct {
	fonts    []*subset
	pictures []*picture
	alphas   [256]bool
}

// resourceObject is the number that fpdf gives the resource dictionary.
const resourceObject = 2

// update appends numbered objects to a finished PDF file.
type update struct {
	out     []byte
	first   int // the number of the first new object
	offsets []int
}

func (u *update) printf(format string, args ...any) { u.out = fmt.Appendf(u.out, format, args...) }

func (u *update) begin() int {
	number := u.first + len(u.offsets)
	u.offsets = append(u.offsets, len(u.out))
	u.printf("%d 0 obj\n", number)
	return number
}

// object adds an object and returns its number.
func (u *update) object(format string, args ...any) int {
	number := u.begin()
	u.printf(format, args...)
	u.out = append(u.out, "\nendobj\n"...)
	return number
}

// stream adds a stream whose data is appended by write. Each of lengthKeys is set to its length.
func (u *update) stream(entries string, write func([]byte) []byte, lengthKeys ...string) int {
	const blank = "           "
	number := u.begin()
	u.out = append(append(u.out, "<<"...), entries...)
	var blanks []int
	for _, key := range append(lengthKeys, "/Length") {
		u.out = append(append(u.out, key...), blank...)
		blanks = append(blanks, len(u.out)-len(blank)+1)
	}
	u.out = append(u.out, ">>\nstream\n"...)
	start := len(u.out)
	u.out = write(u.out)
	for _, at := range blanks {
		copy(u.out[at:], strconv.Itoa(len(u.out)-start))
	}
	u.out = append(u.out, "\nendstream\nendobj\n"...)
	return number
}

// appendTo completes a file that fpdf wrote.
func (r *resources) appendTo(file []byte) ([]byte, error) {
	u := update{out: file}
	var root, info, previous int
	trailer := string(file[max(0, bytes.LastIndex(file, []byte("trailer"))):])
	if _, err := fmt.Sscanf(trailer, "trailer\n<<\n/Size %d\n/Root %d 0 R\n/Info %d 0 R\n>>\nstartxref\n%d", &u.first, &root, &info, &previous); err != nil {
		return nil, err
	}
	copy(file, "%PDF-1.4") // the first version with opacity

	dictionary := []byte("/Font<<")
	for _, f := range r.fonts {
		dictionary = fmt.Appendf(dictionary, "%s%d 0 R", f.operand, f.write(&u))
	}
	dictionary = append(dictionary, ">>/XObject<<"...)
	for _, p := range r.pictures {
		dictionary = fmt.Appendf(dictionary, "%s %d 0 R", p.name, p.write(&u))
	}
	dictionary = append(dictionary, ">>/ExtGState<<"...)
	for alpha, used := range r.alphas {
		if used {
			dictionary = fmt.Appendf(dictionary, "/A%d<</ca %.3f/CA %.3[2]f>>", alpha, float64(alpha)/255)
		}
	}
	dictionaryAt := len(u.out)
	u.printf("%d 0 obj\n<<%s>>>>\nendobj\n", resourceObject, dictionary)

	xref := len(u.out)
	u.printf("xref\n0 1\n0000000000 65535 f \n%d 1\n%010d 00000 n \n%d %d\n", resourceObject, dictionaryAt, u.first, len(u.offsets))
	for _, offset := range u.offsets {
		u.printf("%010d 00000 n \n", offset)
	}
	u.printf("trailer\n<</Size %d/Root %d 0 R/Info %d 0 R/Prev %d>>\nstartxref\n%d\n%%%%EOF\n", u.first+len(u.offsets), root, info, previous, xref)
	return u.out, nil
}
