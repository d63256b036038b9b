package skill

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
)

// distributions names the packages behind well-known imports, the usual one
// first. An import with no "=" is known to be a distribution of the same name.
var distributions = sync.OnceValue(func() map[string][]string {
	table := map[string][]string{}
	for entry := range strings.FieldsSeq(`
		yaml=PyYAML PIL=Pillow bs4=beautifulsoup4 cv2=opencv-python,opencv-python-headless,opencv-contrib-python fitz=PyMuPDF
		docx=python-docx pptx=python-pptx dotenv=python-dotenv sklearn=scikit-learn skimage=scikit-image skbio=scikit-bio
		sksurv=scikit-survival skopt=scikit-optimize dateutil=python-dateutil Bio=biopython Crypto=pycryptodome,pycrypto jwt=PyJWT
		OpenSSL=pyOpenSSL serial=pyserial usb=pyusb magic=python-magic attr=attrs git=GitPython github=PyGithub gitlab=python-gitlab
		googleapiclient=google-api-python-client google_auth_oauthlib=google-auth-oauthlib google.genai=google-genai
		google.generativeai=google-generativeai google.protobuf=protobuf google.auth=google-auth google.oauth2=google-auth
		grpc=grpcio psycopg2=psycopg2-binary,psycopg2 MySQLdb=mysqlclient mysql=mysql-connector-python zmq=pyzmq nacl=PyNaCl
		websocket=websocket-client socks=PySocks dns=dnspython slugify=python-slugify frontmatter=python-frontmatter
		telegram=python-telegram-bot discord=discord.py whisper=openai-whisper speech_recognition=SpeechRecognition
		pdfminer=pdfminer.six odf=odfpy ruamel=ruamel.yaml markdown_it=markdown-it-py mpl_toolkits=matplotlib pylab=matplotlib
		pkg_resources=setuptools win32com=pywin32 win32api=pywin32 gi=PyGObject cairo=pycairo wx=wxPython osgeo=GDAL
		faiss=faiss-cpu,faiss-gpu umap=umap-learn scvi=scvi-tools tdc=PyTDC pywt=PyWavelets imblearn=imbalanced-learn
		bson=pymongo kafka=kafka-python jose=python-jose multipart=python-multipart fpdf=fpdf2,fpdf barcode=python-barcode
		readability=readability-lxml newspaper=newspaper3k ffmpeg=ffmpeg-python paho=paho-mqtt talib=TA-Lib pyaudio=PyAudio googlesearch=googlesearch-python torch=torch,pytorch IPython=ipython
		numpy pandas scipy matplotlib seaborn requests httpx aiohttp lxml openpyxl pypdf PyPDF2 pdfplumber pdf2image reportlab
		defusedxml six jinja2 click rich typer tqdm tabulate pydantic anthropic openai playwright selenium flask fastapi boto3
		imageio networkx sympy statsmodels plotly markdown toml tomli pytz feedparser jsonschema psutil pytest transformers
		cryptography packaging typing_extensions urllib3 certifi h5py joblib rdkit anndata scanpy xlsxwriter pyarrow colorama`) {
		module, names, _ := strings.Cut(entry, "=")
		if table[module] = strings.Split(names, ","); names == "" {
			table[module] = []string{strings.ReplaceAll(module, "_", "-")}
		}
	}
	return table
})

// misnomers are import names under which the index has nothing, or something else.
var misnomers = setOf("yaml pil cv2 docx pptx sklearn skimage fitz dateutil serial")

// oftenPulledIn are modules that many packages depend on, so that a skill may well have them unasked.
var oftenPulledIn = setOf(`numpy pandas scipy matplotlib mpl_toolkits seaborn sklearn statsmodels networkx sympy h5py joblib anndata torch rdkit
	PIL yaml requests httpx aiohttp urllib3 certifi lxml bs4 six dateutil pytz attr jinja2 click rich tqdm pydantic jsonschema psutil
	packaging typing_extensions cryptography defusedxml dotenv google grpc pyarrow transformers tabulate colorama plotly xlsxwriter`)

// pullsIn lists what well-known small packages bring of oftenPulledIn. Any other package may bring anything.
var pullsIn = map[string]string{
	"numpy": "", "pillow": "", "pyyaml": "", "lxml": "", "six": "", "defusedxml": "", "tabulate": "", "click": "", "jinja2": "", "tqdm": "",
	"pypdf": "", "pypdf2": "", "pymupdf": "", "openpyxl": "", "python-dotenv": "", "markdown": "", "rich": "", "playwright": "", "pytz": "",
	"psutil": "", "feedparser": "", "toml": "", "tomli": "", "pip": "", "uv": "", "setuptools": "", "wheel": "", "pytest": "packaging",
	"requests": "urllib3 certifi", "httpx": "certifi", "beautifulsoup4": "typing_extensions", "python-dateutil": "six", "scipy": "numpy",
	"pandas": "numpy dateutil pytz six", "matplotlib": "numpy PIL dateutil six packaging", "python-docx": "lxml typing_extensions",
	"python-pptx": "lxml PIL xlsxwriter typing_extensions", "reportlab": "PIL", "pdf2image": "PIL", "imageio": "numpy PIL",
	"opencv-python": "numpy", "pydantic": "typing_extensions", "scikit-learn": "numpy scipy joblib", "pdfplumber": "PIL cryptography",
}

// Distribution returns the package that most likely provides a dotted module, and whether that is known or a guess.
func Distribution(module string) (name string, known bool) {
	parts := strings.Split(module, ".")
	for _, prefix := range []string{strings.Join(parts[:min(2, len(parts))], "."), parts[0]} {
		if names := distributions()[prefix]; names != nil {
			return names[0], true
		}
	}
	if (parts[0] == "google" || parts[0] == "azure") && len(parts) > 1 {
		return Normalize(strings.Join(parts[:min(3, len(parts))], "-")), false
	}
	return strings.ReplaceAll(parts[0], "_", "-"), false
}

// Supply says how surely the promised packages provide a module.
type Supply int

// Degrees of supply.
const (
	Unsupplied Supply = iota
	MaybeSupplied
	Supplied
)

// Supplies judges a top-level module by names alone. A package that is not
// known to be small may bring any module but a well-known one that few depend on.
func (p Promised) Supplies(module string) Supply {
	known := distributions()[module]
	if len(known) == 0 && p.lists(Normalize(module)) || slices.ContainsFunc(known, func(name string) bool { return p.lists(Normalize(name)) }) {
		return Supplied
	}
	supply := Unsupplied
	for _, r := range p.Python {
		name := r.Name
		if name == "" { // a repository or a folder
			name = Normalize(strings.TrimSuffix(path.Base(r.Text), ".git"))
		}
		brings, small := pullsIn[name]
		switch {
		case provides(name, module), slices.Contains(strings.Fields(brings), module):
			return Supplied
		case small && len(r.Extras) == 0:
		case oftenPulledIn[module], len(r.Extras) > 0, r.Name == "", related(name, module), known == nil:
			supply = MaybeSupplied
		}
	}
	return supply
}

// provides reports whether a distribution goes by a module's name, give or take the usual affixes.
func provides(distribution, module string) bool {
	if known := distributions()[module]; known != nil {
		return distribution == Normalize(module) && !misnomers[distribution] || slices.ContainsFunc(known, func(name string) bool { return Normalize(name) == distribution })
	}
	bare := func(name string) string {
		name = strings.ReplaceAll(name, "-", "")
		for _, affix := range []string{"python", "py", "sdk", "client", "binary"} {
			if trimmed := strings.TrimSuffix(strings.TrimPrefix(name, affix), affix); len(trimmed) > 2 {
				name = trimmed
			}
		}
		return name
	}
	return bare(distribution) == bare(Normalize(module)) || strings.HasPrefix(distribution, Normalize(module)+"-")
}

// related reports whether a distribution and a module look like parts of one project.
func related(distribution, module string) bool {
	first, _, _ := strings.Cut(Normalize(module), "-")
	family, _, _ := strings.Cut(distribution, "-")
	return len(first) > 2 && strings.Contains(distribution, first) || len(family) > 3 && strings.HasPrefix(first, family)
}

// DeclareFix tells a maintainer where to declare a distribution, given the source of the skill's dependencies.
func DeclareFix(source, distribution string, known bool) string {
	fix := fmt.Sprintf("Add the line `%s` to %s", distribution, source)
	switch {
	case source == SourceNone:
		fix = fmt.Sprintf("Create requirements.txt beside SKILL.md with the line `%s`", distribution)
	case source == SourceFrontmatter:
		fix = fmt.Sprintf("Add `%s` to `dependencies` in the frontmatter of SKILL.md", distribution)
	case path.Ext(source) == ".toml":
		fix = fmt.Sprintf("Add `%q` to the dependencies in %s", distribution, source)
	}
	if !known {
		fix = "If the module is your own, ship it with the skill. If it is a package, check its name on the index, then: " + fix
	}
	return fix + "."
}
