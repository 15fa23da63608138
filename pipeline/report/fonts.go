package report

import (
	"errors"

	"github.com/reportgen/reportgen/internal/diag"
	"github.com/reportgen/reportgen/pipeline/spec"
	"github.com/reportgen/reportgen/render/font"
)

const maxFontBytes = 200 << 20

func (p *Plan) loadFonts() error {
	if p.fonts = font.Default(); p.spec.Fonts == nil {
		return nil
	}
	var files []font.File
	for _, name := range p.spec.Fonts {
		data, err := spec.ReadFile(name.Resolve(name.Value), maxFontBytes)
		if err != nil {
			return name.Errorf("cannot read the font %s: %v", name.Value, err)
		}
		files = append(files, font.File{Name: name.Value, Data: data})
		if p.fonts, err = font.NewSet(files...); err != nil {
			return name.Locate(err)
		}
	}
	return nil
}

// locateRendering points a writer's error at the spec: for a character that no face has, at the
// place where the spec has it, if it does.
func (p *Plan) locateRendering(err error) error {
	if err == nil {
		return nil
	}
	pos := diag.Pos{File: p.spec.Path}
	if missing, ok := errors.AsType[*font.MissingError](err); ok {
		pos, err = p.spec.Find(missing.Rune), missing
	}
	return pos.Errorf("%v", err)
}
