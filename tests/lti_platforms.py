"""Platforms to launch from: one that refuses what Moodle and Canvas refuse, and one that is lti1p3platform's."""

import json
import secrets
import time
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from serving import Person
from support import write

SPEC = "https://purl.imsglobal.org/spec"
CLAIM, ROLE = f"{SPEC}/lti/claim/", "http://purl.imsglobal.org/vocab/lis/v2/membership#"
SCORE, MEMBERS = f"{SPEC}/lti-ags/scope/score", f"{SPEC}/lti-nrps/scope/contextmembership.readonly"
COLUMNS, GRADES = f"{SPEC}/lti-ags/scope/lineitem", f"{SPEC}/lti-ags/claim/endpoint"
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"


@cache
def key(_name):
    return rsa.generate_private_key(65537, 2048)


def pems(name):
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    public = key(name).public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)
    return key(name).private_bytes(pem, serialization.PrivateFormat.PKCS8, plain).decode(), public.decode()


def form_page(action, fields):
    inputs = "".join(f'<input type="hidden" name="{name}" value="{escape(own)}">' for name, own in fields.items())
    return f'<form method="post" action="{escape(action)}">{inputs}</form><script>document.forms[0].submit()</script>'


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        answer = getattr(self.server.platform, f"on_{url.path.split('/')[-1]}", lambda *_: (404, {}))
        status, content, *headers = answer(dict(parse_qsl(url.query)), body, self.headers)
        self.send_response(status)
        for name, value in [
            ("content-type", "text/html" if isinstance(content, str) else "application/json"),
            *headers,
        ]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def hosted(platform):
    """On localhost, which a browser takes for another site than the tool's 127.0.0.1."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.platform, platform.url = platform, f"http://localhost:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield platform
        finally:
            server.shutdown()


class Strict:
    """Its `kind` is moodle or canvas. Courses are named by any word."""

    def __init__(self, kind):
        self.kind, self.client_id, self.key_name, self.tool = kind, "10000000000042", "first", ""
        self.launches, self.tokens, self.members, self.columns = {}, {}, [], []
        self.grades, self.saved_at, self.posts, self.refusals, self.submissions = {}, {}, [], [], 0
        self.outage, self.issuer_offered = None, None

    def listed(self):
        text = f"""
            - issuer: {self.url}
              client_id: {self.client_id}
              deployments: [1]
              auth_url: {self.url}/auth
              token_url: {self.url}/token
              keys_url: {self.url}/keys
        """
        return write("platforms.yaml", text)

    def login_url(self, user, role="Learner", course="ml", link="7", number="", changes=(), **options):
        now = int(time.time())
        column = {"lineitem": f"{self.url}/{course}/lineitem" + "?type_id=3" * (self.kind == "moodle")}
        claims = {
            "iss": self.url,
            "aud": self.client_id,
            "sub": user,
            "iat": now,
            "exp": now + 60,
            f"{CLAIM}message_type": "LtiResourceLinkRequest",
            f"{CLAIM}version": "1.3.0",
            f"{CLAIM}deployment_id": "1",
            f"{CLAIM}target_link_uri": f"{self.tool}/lti/launch",
            f"{CLAIM}resource_link": {"id": link},
            f"{CLAIM}context": {"id": course, "title": course.upper()},
            f"{CLAIM}roles": [role if ":" in role else ROLE + role],
            f"{CLAIM}lis": {"person_sourcedid": number},
            f"{CLAIM}custom": [],
            GRADES: {"scope": [SCORE, COLUMNS], "lineitems": f"{self.url}/lineitems?type_id=3", **column},
            f"{SPEC}/lti-nrps/claim/namesroleservice": {"context_memberships_url": f"{self.url}/members"},
            **dict(changes),
        }
        self.launches[hint := secrets.token_hex(4) + " &+"] = claims, options
        query = {"iss": self.url, "client_id": self.client_id, "login_hint": user, "lti_message_hint": hint}
        return f"{self.tool}/lti/login?{urlencode(query | {'target_link_uri': self.tool})}"

    def launch(self, *who, browser=None, **how):
        browser = browser or Person()
        return browser.submit(browser.get(self.login_url(*who, **how)), "/lti/launch")

    def choosing(self, user, role="Instructor", **how):
        settings = {"deep_link_return_url": f"{self.url}/chosen", "accept_types": ["ltiResourceLink"], "data": "kept"}
        changes = {f"{CLAIM}message_type": "LtiDeepLinkingRequest", f"{CLAIM}resource_link": None}
        return self.launch(
            user, role, changes=changes | {f"{SPEC}/lti-dl/claim/deep_linking_settings": settings}, **how
        )

    def from_tool(self, token, audience):
        (public,) = Person().client.get(f"{self.tool}/lti/keys").json()["keys"]
        assert jwt.get_unverified_header(token)["kid"] == public["kid"] and "d" not in public
        required = {"require": ["iat", "exp"]}
        return jwt.decode(token, jwt.PyJWK(public).key, ["RS256"], required, audience=audience, issuer=self.client_id)

    def on_course(self, query, *_):
        return 200, f'<!doctype html><iframe src="{escape(query["login"])}" width="340" height="600"></iframe>'

    def on_keys(self, *_):
        public = jwt.algorithms.RSAAlgorithm.to_jwk(key(self.key_name).public_key(), as_dict=True)
        return 200, {"keys": [public | {"kid": self.key_name}]}

    def on_auth(self, query, *_):
        wanted = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none"}
        wanted |= {"client_id": self.client_id, "redirect_uri": f"{self.tool}/lti/launch"}
        if not wanted.items() <= query.items() or query["lti_message_hint"] not in self.launches:
            return 400, "invalid_request"
        claims, options = self.launches.pop(query["lti_message_hint"])  # Moodle allows one try
        claims = {name: own for name, own in {"nonce": query["nonce"], **claims}.items() if own is not None}
        algorithm = options.get("algorithm", "RS256")
        signer = {"RS256": key(options.get("signer", self.key_name)), "HS256": "x" * 32, "none": None}[algorithm]
        token = jwt.encode(claims, signer, algorithm, {"kid": self.key_name})
        return 200, form_page(query["redirect_uri"], {"id_token": token, "state": query["state"]})

    def on_token(self, _, body, __):
        form = dict(parse_qsl(body))
        claims = self.from_tool(form["client_assertion"], f"{self.url}/token")
        is_fresh = time.time() - 300 < claims["iat"] <= time.time() - 5  # as if this clock were slow
        if not is_fresh or claims["sub"] != self.client_id or claims["jti"] in self.tokens:
            return self.refuse(400, "invalid_client")
        self.tokens[claims["jti"]] = form["scope"].split()
        return 200, {"access_token": claims["jti"], "expires_in": 3600}

    def grants(self, headers, scope):
        return scope in self.tokens.get(headers.get("authorization", "").removeprefix("Bearer "), ())

    def refuse(self, status, why):
        self.refusals.append(why)
        return status, {"error": why}

    def on_scores(self, query, body, headers):
        score, is_moodle = json.loads(body), self.kind == "moodle"
        user, stamp = score["userId"], datetime.fromisoformat(score["timestamp"]).timestamp()
        if self.outage:
            return self.outage
        if not self.grants(headers, SCORE):
            return 401, {}
        if headers["content-type"] != "application/vnd.ims.lis.v1.score+json" or (is_moodle and "type_id" not in query):
            return self.refuse(400, "wrong media type or address")
        if user.startswith("teacher") or score.get("scoreGiven", 0) < 0:
            return self.refuse(400 if is_moodle else 422, "not a student's score")
        last = self.saved_at.get(user, 0)
        if int(stamp) <= int(last) if is_moodle else stamp < last:
            return self.refuse(409 if is_moodle else 400, "too early a timestamp")
        self.submissions += score.get(CANVAS_SUBMISSION, {}).get("new_submission", True)
        self.saved_at[user] = time.time() if is_moodle else stamp
        is_kept = "scoreGiven" in score and score["gradingProgress"] == "FullyGraded"
        self.grades[user] = round(100 * score["scoreGiven"] / score["scoreMaximum"]) if is_kept else "erased"
        self.posts.append(score)
        return 200, {}

    def on_lineitems(self, query, body, headers):
        if not self.grants(headers, COLUMNS):
            return 401, {}
        if body:
            self.columns.append(json.loads(body) | {"id": f"{self.url}/made/lineitem?type_id=3"})
        return 200, self.columns[-1] if body else self.columns

    def on_members(self, query, _, headers):
        if not self.grants(headers, MEMBERS) or "membershipcontainer" not in headers["accept"]:
            return 401, {}
        start = int(query.get("from", 0))
        more = [("link", f'<{self.url}/members?from={start + 2}>; rel="next"')] * (start + 2 < len(self.members))
        return 200, {"members": self.members[start : start + 2]}, *more

    def on_configuration(self, _, __, headers):
        if headers.get("authorization") != "Bearer once":
            return 401, {}
        paths = {
            "authorization_endpoint": "auth",
            "token_endpoint": "token",
            "jwks_uri": "keys",
            "registration_endpoint": "register",
        }
        return 200, {
            "issuer": self.issuer_offered or self.url,
            **{name: f"{self.url}/{own}" for name, own in paths.items()},
        }

    def on_register(self, _, body, headers):
        self.registered = json.loads(body)
        answer = {"client_id": self.client_id, f"{SPEC}/lti-tool-configuration": {"deployment_id": "1"}}
        return (200, answer) if headers.get("authorization") == "Bearer once" else (401, {})


class Independent(Strict):
    """Every message is made or checked by lti1p3platform. Only the HTTP is ours."""

    def __init__(self):
        super().__init__("independent")

    def begin(self, tool):
        from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
        from lti1p3platform.registration import Registration

        private, public = pems("first")
        registration = Registration().set_iss(self.url).set_client_id(self.client_id).set_deployment_id("1")
        registration.set_oidc_login_url(f"{tool}/lti/login").set_tool_key_set_url(f"{tool}/lti/keys")
        registration.set_launch_url(f"{tool}/lti/launch").set_deeplink_launch_url(f"{tool}/lti/launch")
        registration.set_platform_private_key(private).set_platform_public_key(public)
        methods = {"init_platform_config": lambda _: None, "get_registration_by_params": lambda _: registration}
        self.library = _concrete(LTI1P3PlatformConfAbstract, **methods)()
        self.library.get_registration()

    def login_url(self, user, role="Learner", hint="launch", custom=None):
        from lti1p3platform.oidc_login import OIDCLoginAbstract

        self.launches[user] = role, custom
        login = _concrete(OIDCLoginAbstract, _lti_message_hint=hint)(None, self.library)
        return login.prepare_preflight_url(user)

    def on_keys(self, *_):
        return 200, self.library.get_jwks()

    def on_auth(self, query, *_):
        from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract

        role, custom = self.launches[query["login_hint"]]
        launch = _concrete(LTIAdvantageMessageLaunchAbstract, render_launch_form=lambda _, data: data)
        launch = launch(_request(get_data=query), self.library)
        launch.set_user_data(query["login_hint"], [ROLE + role], "Dee Dunn", f"{query['login_hint']}@example.edu")
        launch.set_launch_context_claim("ml", context_title="ML")
        if query["lti_message_hint"] == "choose":
            launch.set_dl(f"{self.url}/chosen")
        else:
            launch.set_resource_link_claim("7")
            launch.set_custom_parameters_claim(custom or {})
            launch.set_ags(f"{self.url}/lineitems", f"{self.url}/lineitems/1")
        data = launch.lti_launch()
        return 200, form_page(data.pop("launch_url"), data)

    def on_token(self, _, body, __):
        return 200, self.library.get_access_token(dict(parse_qsl(body)))

    def on_chosen(self, _, body, __):
        return 200, self.library.validate_deeplinking_resp(dict(parse_qsl(body)))

    def on_scores(self, _, body, headers):
        from lti1p3platform.score import UpdateScoreStatus
        from lti1p3platform.service_connector import AssignmentsGradesService

        def update_score(_, column, score):
            self.grades[score["userId"]] = score["scoreGiven"], score["scoreMaximum"]
            return UpdateScoreStatus.SUCCESS

        request = _request(method="POST", headers=headers, json=json.loads(body))
        service = _concrete(AssignmentsGradesService, update_score=update_score)(request, self.library, self.url)
        return service.handle_resp(service.handle_update_score, line_item_id="1").code, {}


def _concrete(abstract, **members):
    return type(abstract.__name__, (abstract,), dict.fromkeys(abstract.__abstractmethods__) | members)


def _request(**members):
    return type("Request", (), members)()
