package output

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/reportgen/reportgen/render"
)

const (
	manifestName     = ".reportgen"
	manifestHeader   = "# reportgen wrote these files, and replaces or removes no others.\n"
	maxManifestBytes = 16 << 20
)

// manifest lists one report's files. It covers the handout too, whose folder goes to students as
// it is. The format has one fact on a line, so that it is still read right after a merge conflict.
type manifest struct {
	variant         string
	report, handout []string
}

func (m *manifest) add(report, handout []render.File) {
	for _, f := range report {
		m.report = append(m.report, f.Path)
	}
	for _, f := range handout {
		m.handout = append(m.handout, f.Path)
	}
}

// files returns the manifest as a file of the spec called name, or nothing if it is empty.
func (m *manifest) files(name string) []render.File {
	if len(m.report)+len(m.handout) == 0 {
		return nil
	}
	text := []byte(manifestHeader)
	if m.variant != "" {
		text = append(text, "variant "+m.variant+"\n"...)
	}
	for _, p := range slices.Sorted(slices.Values(m.report)) {
		text = append(text, "report "+p+"\n"...)
	}
	for _, p := range slices.Sorted(slices.Values(m.handout)) {
		text = append(text, "handout "+p+"\n"...)
	}
	return []render.File{{Path: path.Join(name, m.variant, manifestName), Data: text}}
}

func parseManifest(text string) (m manifest) {
	for line := range strings.Lines(text) {
		switch kind, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " "); kind {
		case "variant":
			m.variant = value
		case "report":
			m.report = append(m.report, value)
		case "handout":
			m.handout = append(m.handout, value)
		}
	}
	return m
}

// ledger collects the manifests of a draft. That of the spec's own folder waits for the class files.
type ledger struct {
	name string
	own  manifest
}

// enter is place with the variant's manifest added.
func (l *ledger) enter(variant string, report, handout []render.File) []render.File {
	files := place(l.name, variant, report, handout)
	if variant == "" {
		l.own.add(report, handout)
		return files
	}
	m := manifest{variant: variant}
	m.add(report, handout)
	return append(files, m.files(l.name)...)
}

// holdings maps the paths that earlier builds wrote, relative to the output folder, to their
// variants. Folders are in it too, with a final slash. A path from a manifest is only ever matched
// against what a folder listing shows, so a manifest cannot point outside its spec's folders.
type holdings map[string]string

// variantOf looks a path up. Names are compared in one Unicode form, since macOS may change it.
func (h holdings) variantOf(rel string) (variant string, ours bool) {
	variant, ours = h[norm.NFC.String(rel)]
	return variant, ours
}

func (h holdings) has(rel string) bool {
	_, ours := h.variantOf(rel)
	return ours
}

func (h holdings) add(folder, variant string, paths ...string) {
	for _, p := range paths {
		if !filepath.IsLocal(p) || path.Clean(p) == "." {
			continue
		}
		rel := norm.NFC.String(path.Join(folder, variant, p))
		h[rel] = variant
		for dir, _ := path.Split(rel); len(dir) > 0; dir, _ = path.Split(dir[:len(dir)-1]) {
			h[dir] = variant
		}
	}
}

// superseded returns what earlier builds of a spec wrote under root, less the spared variants.
func superseded(root, name string, spared map[string]bool) holdings {
	h := holdings{}
	claim := func(folder string) {
		text, err := readRegular(filepath.Join(root, name, folder, manifestName), maxManifestBytes)
		m := parseManifest(string(text))
		// A manifest that names another variant is in someone's copy, or in a nested spec's folder.
		if err != nil || norm.NFC.String(m.variant) != norm.NFC.String(folder) || spared[m.variant] {
			return
		}
		h.add(name, m.variant, append(m.report, manifestName)...)
		h.add(name+HandoutSuffix, m.variant, m.handout...)
	}
	claim("")
	entries, _ := os.ReadDir(filepath.Join(root, name)) // what cannot be listed is not claimed
	for _, entry := range entries {
		if entry.IsDir() {
			claim(entry.Name())
		}
	}
	return h
}

// openRegular opens a plain file. It refuses a link, which could lead anywhere, and a pipe, which could hang.
func openRegular(file string) (*os.File, error) {
	info, err := os.Lstat(file)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &os.PathError{Op: "open", Path: file, Err: errNotRegular}
	}
	return os.Open(file)
}

// readRegular returns up to limit bytes of a plain file.
func readRegular(file string, limit int64) ([]byte, error) {
	f, err := openRegular(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(io.LimitReader(f, limit))
}
