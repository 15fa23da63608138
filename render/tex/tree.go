package tex

// node is a piece of a parsed formula.
type node interface {
	// set appends the node's marks to the layout, with the node's origin at (0, 0).
	set(l *layout, e env) box
}

// atom is a nucleus with its scripts, any of which may be nil.
type atom struct {
	nucleus, sub, sup node
	class             class
	limits            limits
}

// limits says when an operator's scripts go above and below it.
type limits uint8

const (
	bySymbol limits = iota // in display style for sums and products, else never
	inDisplay
	always
	never
)

// style is TeX's size of mathematics. As a node it switches the rest of its list.
type style uint8

const (
	displayStyle style = iota
	textStyle
	scriptStyle
	scriptScriptStyle
)

type (
	list   []atom
	symbol rune
	space  float64 // in mu, of which 18 make an em

	text struct {
		content               string
		bold, italic, upright bool // upright is for function names, which ignore the surrounding text's face
	}
	lettered struct {
		alphabet alphabet
		body     node
	}
	fraction struct {
		over, under node
		ruleless    bool
	}
	root   struct{ index, body node }
	accent struct {
		mark rune
		wide bool
		body node
	}
	line struct {
		under bool
		body  node
	}
	// fenced is \left ... \right. A zero bracket is not drawn.
	fenced struct {
		open, close rune
		body        list
	}
	// bracket is a delimiter of a fixed height; zero is \middle, which grows with its fence.
	bracket struct {
		char   rune
		height float64
	}
	array struct {
		kind        arrayKind
		open, close rune
		columns     string // l, c or r for each
		rows        [][]list
	}
)

type arrayKind uint8

const (
	matrix arrayKind = iota
	cases
	aligned
	gathered
)
