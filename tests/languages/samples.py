"""Model-written texts: a short report in each language, and phrases that it should be given."""

TAGGED = {
    "en": (
        "Wind energy is growing quickly along the coast. The new wind turbines supply the power grid of three towns, "
        "and neural networks forecast how much wind energy there will be.",
        {"wind energy", "neural networks"},
    ),
    "de": (
        "Künstliche Intelligenz verändert die Medizin. Ärzte nutzen neuronale Netze, um Röntgenbilder auszuwerten. "
        "Neuronale Netze erkennen Tumoren früh, doch der Einsatz der künstlichen Intelligenz wirft Fragen zum "
        "Datenschutz auf.",
        {"künstliche Intelligenz", "neuronale Netze", "Datenschutz"},
    ),
    "es": (
        "La energía eólica crece en la costa de Galicia. Los nuevos parques eólicos abastecen a la red eléctrica, y "
        "las redes neuronales predicen cuánta energía eólica habrá. El cambio climático exige más bombas de calor.",
        {"energía eólica", "redes neuronales", "bombas de calor"},
    ),
    "fr": (
        "Un réseau de neurones surveille le traitement de l’eau à Lyon. Les réseaux de neurones détectent la pollution "
        "plus tôt que les capteurs, et le traitement de l'eau consomme moins d'énergie solaire.",
        {"réseau de neurones", "traitement de l'eau", "énergie solaire"},
    ),
    "it": (
        "L'energia eolica cresce lungo la costa della Puglia. Le reti neurali prevedono quanta energia eolica arriverà "
        "alla rete elettrica, mentre i comuni controllano la qualità dell'aria. La qualità dell’aria migliora.",
        {"energia eolica", "reti neurali", "qualità dell'aria"},
    ),
    "nl": (
        "Kunstmatige intelligentie helpt het ziekenhuis bij het lezen van röntgenfoto's. De artsen gebruiken neurale "
        "netwerken, maar kunstmatige intelligentie roept ook vragen op over de privacy van patiënten.",
        {"kunstmatige intelligentie", "neurale netwerken"},
    ),
    "pt": (
        "A energia eólica cresce no litoral do Ceará. As redes neurais preveem quanta energia eólica chega à rede "
        "elétrica, e as cidades instalam bombas de calor para reduzir as emissões.",
        {"energia eólica", "redes neurais", "bombas de calor"},
    ),
}

SIMPLER = {
    "ru": ("Новая линия метро открылась в Казани. Линия метро свяжет аэропорт и вокзал.", {"линия метро"}),
    "uk": ("Нова лінія метро відкрилася у Харкові. Ця лінія метро з'єднає аеропорт і вокзал.", {"лінія метро"}),
    "hi": ("दिल्ली में नई मेट्रो लाइन आज खुल गई है। इस मेट्रो लाइन से यात्रियों का समय बचेगा।", {"मेट्रो लाइन"}),
    "ar": ("تنتشر الطاقة الشمسية في المغرب، وقد ساعدت الطاقة الشمسية على خفض أسعار الكهرباء.", {"الطاقة الشمسية"}),
    "el": ("Η αιολική ενέργεια αναπτύσσεται στα νησιά, και η αιολική ενέργεια είναι φθηνή.", {"αιολική ενέργεια"}),
    "pl": ("Energia wiatrowa rozwija się na wybrzeżu, bo energia wiatrowa jest tańsza od węgla.", {"energia wiatrowa"}),
    "sv": ("Det är många som vill ha förnybar energi, och förnybar energi har blivit billig.", {"förnybar energi"}),
    "tr": ("Güneş enerjisi ile çalışan bir fabrika açıldı ve güneş enerjisi için destek arttı.", {"güneş enerjisi"}),
    "ca": ("L'energia eòlica creix a la costa i els parcs eòlics ja són més barats que el carbó.", {"parcs eòlics"}),
    "vi": ("Năng lượng gió đang phát triển ở miền Trung, và năng lượng gió là nguồn điện sạch.", {"năng lượng gió"}),
    "und": (
        "Wakulima wa mahindi katika mkoa wa Arusha wanasema kwamba mvua za masika zimechelewa mwaka huu, na bei ya "
        "mahindi imepanda sana sokoni.",
        {"mahindi"},
    ),
}

UNSPACED = {
    "zh": ("城市地铁今天开通。城市地铁使用5G网络，而人工智能可以预测客流。", {"城市地铁", "人工智能"}),
    "ja": (
        "東京都は電気自動車の充電スタンドを増やす。電気自動車にはニューラルネットワークが使われている。",
        {"電気自動車"},
    ),
    "th": ("พลังงานแสงอาทิตย์มีราคาถูก และรัฐบาลจะสนับสนุน พลังงานแสงอาทิตย์ในชนบท", {"พลังงานแสงอาทิตย์"}),
}

ALL = TAGGED | SIMPLER | UNSPACED
