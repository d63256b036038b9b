package python

import (
	"cmp"
	"strings"
	"sync"

	"skill-publish-verify/internal/lang"
)

// distributions names the packages behind well-known imports, the usual one
// first. An import with no "=" is known to be a distribution of the same name.
var distributions = sync.OnceValue(func() map[string][]string {
	table := map[string][]string{}
	for entry := range strings.FieldsSeq(`
		yaml=PyYAML PIL=Pillow bs4=beautifulsoup4 cv2=opencv-python,opencv-python-headless,opencv-contrib-python
		fitz=PyMuPDF docx=python-docx pptx=python-pptx dotenv=python-dotenv sklearn=scikit-learn skimage=scikit-image
		skbio=scikit-bio sksurv=scikit-survival skopt=scikit-optimize dateutil=python-dateutil Bio=biopython
		Crypto=pycryptodome,pycrypto jwt=PyJWT OpenSSL=pyOpenSSL serial=pyserial usb=pyusb magic=python-magic attr=attrs
		git=GitPython github=PyGithub gitlab=python-gitlab googleapiclient=google-api-python-client
		google_auth_oauthlib=google-auth-oauthlib google.genai=google-genai google.generativeai=google-generativeai
		google.protobuf=protobuf google.auth=google-auth google.oauth2=google-auth grpc=grpcio
		psycopg2=psycopg2-binary,psycopg2 MySQLdb=mysqlclient mysql=mysql-connector-python zmq=pyzmq nacl=PyNaCl
		websocket=websocket-client socks=PySocks dns=dnspython slugify=python-slugify frontmatter=python-frontmatter
		telegram=python-telegram-bot discord=discord.py whisper=openai-whisper speech_recognition=SpeechRecognition
		pdfminer=pdfminer.six odf=odfpy ruamel=ruamel.yaml markdown_it=markdown-it-py mpl_toolkits=matplotlib
		pylab=matplotlib pkg_resources=setuptools win32com=pywin32 win32api=pywin32 gi=PyGObject cairo=pycairo
		wx=wxPython osgeo=GDAL faiss=faiss-cpu,faiss-gpu umap=umap-learn scvi=scvi-tools tdc=PyTDC pywt=PyWavelets
		imblearn=imbalanced-learn bson=pymongo kafka=kafka-python jose=python-jose multipart=python-multipart
		fpdf=fpdf2,fpdf barcode=python-barcode readability=readability-lxml newspaper=newspaper3k ffmpeg=ffmpeg-python
		paho=paho-mqtt talib=TA-Lib pyaudio=PyAudio googlesearch=googlesearch-python torch=torch,pytorch IPython=ipython
		numpy pandas scipy matplotlib seaborn requests httpx aiohttp lxml openpyxl pypdf PyPDF2 pdfplumber pdf2image
		reportlab defusedxml six jinja2 click rich typer tqdm tabulate pydantic anthropic openai playwright selenium
		flask fastapi boto3 imageio networkx sympy statsmodels plotly markdown toml tomli pytz feedparser jsonschema
		psutil pytest transformers cryptography packaging typing_extensions urllib3 certifi h5py joblib rdkit anndata
		scanpy xlsxwriter pyarrow colorama`) {
		module, names, _ := strings.Cut(entry, "=")
		table[module] = strings.Split(cmp.Or(names, strings.ReplaceAll(module, "_", "-")), ",")
	}
	return table
})

// isMisnomer is for the import names under which the index has nothing, or something else.
var isMisnomer = lang.OneOf("yaml", "pil", "cv2", "docx", "pptx", "sklearn", "skimage", "fitz", "dateutil", "serial")

// oftenPulledIn are modules that many packages depend on, so that a skill may well have them unasked.
var oftenPulledIn = strings.Fields(`
		numpy pandas scipy matplotlib mpl_toolkits seaborn sklearn statsmodels networkx sympy h5py joblib anndata torch
		rdkit PIL yaml requests httpx aiohttp urllib3 certifi lxml bs4 six dateutil pytz attr jinja2 click rich tqdm
		pydantic jsonschema psutil packaging typing_extensions cryptography defusedxml dotenv google grpc pyarrow
		transformers tabulate colorama plotly xlsxwriter`)

// pullsIn lists what well-known small packages bring of oftenPulledIn. Any other package may bring anything.
var pullsIn = map[string]string{
	"beautifulsoup4":  "typing_extensions",
	"httpx":           "certifi",
	"imageio":         "numpy PIL",
	"matplotlib":      "numpy PIL dateutil six packaging",
	"opencv-python":   "numpy",
	"pandas":          "numpy dateutil pytz six",
	"pdf2image":       "PIL",
	"pdfplumber":      "PIL cryptography",
	"pydantic":        "typing_extensions",
	"pytest":          "packaging",
	"python-dateutil": "six",
	"python-docx":     "lxml typing_extensions",
	"python-pptx":     "lxml PIL xlsxwriter typing_extensions",
	"reportlab":       "PIL",
	"requests":        "urllib3 certifi",
	"scikit-learn":    "numpy scipy joblib",
	"scipy":           "numpy",

	"click": "", "defusedxml": "", "feedparser": "", "jinja2": "", "lxml": "", "markdown": "", "numpy": "",
	"openpyxl": "", "pillow": "", "pip": "", "playwright": "", "psutil": "", "pymupdf": "", "pypdf": "",
	"pypdf2": "", "python-dotenv": "", "pytz": "", "pyyaml": "", "rich": "", "setuptools": "", "six": "",
	"tabulate": "", "toml": "", "tomli": "", "tqdm": "", "uv": "", "wheel": "",
}

// alsoBrings lists some of the modules that come with well-known large packages, which may bring others too.
var alsoBrings = map[string]string{
	"anthropic":                "httpx pydantic anyio typing_extensions",
	"boto3":                    "botocore dateutil urllib3",
	"fastapi":                  "pydantic starlette typing_extensions",
	"flask":                    "jinja2 werkzeug click markupsafe itsdangerous",
	"google-api-python-client": "httplib2 requests",
	"google-genai":             "httpx pydantic requests",
	"mcp":                      "httpx pydantic anyio starlette",
	"openai":                   "httpx pydantic anyio tqdm typing_extensions",
	"seaborn":                  "numpy pandas matplotlib mpl_toolkits",
	"statsmodels":              "numpy pandas scipy",
	"torchvision":              "torch numpy PIL",
	"transformers":             "numpy yaml tqdm huggingface_hub tokenizers",
	"typer":                    "rich",
	"yfinance":                 "numpy pandas requests bs4",
}

// isFoundation is for the modules that numerical packages are built on.
var isFoundation = lang.OneOf("numpy", "scipy", "pandas", "torch", "tqdm")
