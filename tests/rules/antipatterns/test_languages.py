"""The same designs get the same verdicts in languages for which wsap has no word list."""

import re

import pytest

from tests.contracts import service
from tests.rules.antipatterns.scans import scanned

ENGLISH = """
    Get Set Create Cancel Approve Print Archive Send Customer Order Vehicle Invoice Room
    Name Street City Phone Title Country Number Value Result Session Password Enter Leave Pulse
""".split()
# Each language's words in the same order, then whether its verbs come last, and what joins its words.
LANGUAGES = {
    "english": (" ".join(ENGLISH), False, ""),
    "polish": (
        """Pobierz Ustaw Utwórz Anuluj Zatwierdź Drukuj Archiwizuj Wyślij Klient Zamówienie Pojazd Faktura Pokój
        Nazwa Ulica Miasto Telefon Tytuł Kraj Numer Wartość Wynik Sesja Hasło Zaloguj Wyloguj Puls""",
        False, "",
    ),
    "turkish": (
        """Getir Ayarla Oluştur Kaldır Onayla Yazdır Arşivle Gönder Müşteri Sipariş Araç Fatura Oda
        Adı Sokak Şehir Telefon Unvan Ülke Numara Değer Sonuç Oturum Şifre Giriş Çıkış Nabız""",
        True, "",
    ),
    "finnish": (
        """hae aseta luo peruuta hyväksy tulosta arkistoi lähetä asiakas tilaus ajoneuvo lasku huone
        nimi katu kaupunki puhelin arvonimi maa numero arvo tulos istunto salasana kirjaudu poistu syke""",
        False, "_",
    ),
    "russian": (
        """Получить Установить Создать Отменить Утвердить Напечатать Архивировать Отправить Клиент Заказ Машина Счёт
        Комната Имя Улица Город Телефон Должность Страна Номер Значение Итог Сеанс Пароль Войти Выйти Пульс""",
        False, "",
    ),
    "japanese": (
        """取得 設定 作成 取消 承認 印刷 保管 送信 顧客 注文 車両 請求書 部屋
        氏名 番地 都市 電話 肩書 国名 番号 値 結果 セッション パスワード ログイン ログアウト 疎通""",
        True, "",
    ),
    "chinese": (
        """获取 设置 创建 取消 批准 打印 归档 发送 客户 订单 车辆 发票 房间
        姓名 街道 城市 电话 职称 国家 编号 数值 结果 会话 密码 登录 注销 心跳""",
        False, "",
    ),
}  # fmt: skip
TASKS, THINGS, ATTRIBUTES = ENGLISH[2:8], ENGLISH[9:13], ENGLISH[13:19]


def tasks_on(things, extra=""):
    return [f"{verb}{thing}({extra} {thing}Number) -> Result:{thing}" for thing in things for verb in TASKS]


GETTERS = [f"GetCustomer{name}(CustomerNumber) -> Value" for name in ATTRIBUTES]
SETTERS = [f"SetCustomer{name}(CustomerNumber, Value)" for name in ATTRIBUTES]
HOUSEKEEPING = ["Enter(Name, Password) -> Session", "Leave(Session)", "Pulse()"]
DESIGNS = {
    "sound": (tasks_on(["Invoice"]), set()),
    "one subject in parts": (
        [f"{verb}Order{part}(OrderNumber) -> Result:Order" for verb in TASKS for part in ("", *ATTRIBUTES[1:4])],
        set(),
    ),
    "god object": (tasks_on(THINGS), {"GOWS"}),
    "god object with sessions": (tasks_on(THINGS, "Session") + HOUSEKEEPING, {"GOWS"}),
    "accessors": (GETTERS + SETTERS, {"CWS", "DWS"}),
    "getters": (
        [f"Get{thing}{name}(Number) -> Value" for thing in ("Customer", "") for name in ATTRIBUTES],
        {"CWS"},
    ),
    "tables": (
        [
            signature.format(thing)
            for thing in THINGS[:3]
            for signature in (
                "Create{0}(Value:{0}) -> Number", "Get{0}(Number) -> Result:{0}", "Set{0}(Value:{0})"
            )
        ],
        {"DWS"},
    ),
    "small but whole": (["CreateOrder(Title) -> Number", "ApproveOrder(Number)", "CancelOrder(Number)"], set()),
    "numbered inputs": (
        [f"{verb}Invoice(Value1, Value2)" for verb in TASKS] + ["GetInvoice(Value1) -> Result:Invoice"],
        {"AWS"},
    ),
}  # fmt: skip


def translated(text, language):
    words, verb_last, joint = LANGUAGES[language]
    dictionary = dict(zip(ENGLISH, words.split(), strict=True))

    def name(match):
        parts = re.findall("[A-Z][a-z]+", match[0])
        if verb_last and parts[0] in ENGLISH[:8]:
            parts = [*parts[1:], parts[0]]
        return joint.join(dictionary.get(part, part) for part in parts)

    # `service` knows a record's type by its first letter, an English capital.
    return re.sub("(?:[A-Z][a-z]+)+", name, text).replace(":", ":R_")


def scan_in(language, signatures):
    return scanned(service([translated(signature, language) for signature in signatures]))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("design", DESIGNS)
def test_a_design_gets_its_verdicts_in_every_language(design, language):
    signatures, expected = DESIGNS[design]
    verdicts = scan_in(language, signatures).antipatterns
    assert {label for label, verdict in verdicts.items() if verdict.detected} == expected


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_fragment_gets_advice_in_every_language(language):
    [finding] = scan_in(language, ["GetCity(Number) -> City"]).findings
    assert (finding.rule, finding.severity) == ("fine-grained", "info")


@pytest.mark.parametrize("language", list(LANGUAGES)[1:])
def test_a_split_has_the_same_groups_and_housekeeping(language):
    [finding] = scan_in(language, DESIGNS["god object with sessions"][0]).failures
    expected = {
        translated(thing, language).lower(): {translated(verb + thing, language) for verb in TASKS}
        for thing in THINGS
    }
    expected["housekeeping"] = {translated(name, language) for name in ("Enter", "Leave", "Pulse")}
    assert {group.name: set(group.operations) for group in finding.groups} == expected
