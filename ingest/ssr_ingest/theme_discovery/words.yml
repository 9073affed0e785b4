# Words that name no subject. Each stands for its inflections too.

# With the next three lists, these make up the name of a general theme, such as "Positive feedback".
praise: >
  positive praise compliment gratitude grateful thanks thank thankyou thankful appreciation
  appreciate satisfied satisfaction happy happier pleased pleasure delighted glad good better best
  great excellent brilliant fantastic amazing wonderful superb outstanding perfect lovely love nice
  fine fab fabulous awesome exceptional terrific marvellous incredible beautiful gorgeous cute
  pleasant enjoy enjoyable impressed impressive recommend favorite favourite delicious yummy
  adorable wow exemplary faultless
complaint: >
  negative complaint complain criticism dissatisfied dissatisfaction unhappy disappointed
  disappointment bad worse worst poor terrible awful horrible dreadful appalling disgusting
  disgrace disgraceful useless rubbish hate dislike annoyed frustrated upset unacceptable
  ridiculous unfortunately sadly shame mediocre shocking
remark: >
  other others misc miscellaneous general overall generic unspecified specific nonspecific unclear
  uncodable uncoded unclassified uncategorised uncategorized irrelevant unrelated applicable na
  none nothing no not dont know unsure sure blank else comment feedback remark answer response
  opinion experience sentiment neutral suggestion

grammar: >
  a about above across actually after again against ago all almost alone along already also
  although always am among an and another any anybody anyone anything anyway anywhere are arent
  around as at away back be because been before behind being below between beyond both but by can
  cannot cant could couldnt did didnt do does doesnt doing done down due during each eg either
  enough etc even ever every everybody everyone everything everywhere except far few for from
  further had hadnt has hasnt have havent having he her here hers herself hes him himself his how
  however i id ie if im in instead into is isnt it its itself ive just least less many may
  maybe me might mine more most much must my myself near neither never next nobody nor now of off
  often oh ok okay on once one only onto or otherwise our ourselves out over own per perhaps please
  quite rather re same shall she shes should shouldnt since so some somebody someone something
  sometimes somewhat somewhere soon still such than that thats the their them themselves then there
  therefore theres these they theyre theyve this those though through throughout thru thus till to
  together too toward under unless until up upon us very via was wasnt we well went were werent
  weve what whatever whats when whenever where whether which while whilst who whole whom whose why
  will with within without wont would wouldnt yeah yes yet you youll your youre yourself youve
  two three four five six seven eight nine ten twenty first second third half twice couple several
  able absolutely add allow amount apart appear ask became become begin began believe big bit bring
  brought came case certain come completely consider continue current day deal dealt decide
  definitely despite different end entire especially exactly expect extra extremely fact fault feel
  felt find finally found full gave get give given go goes going gone got gotten guess happen hard
  high hope huge idea important improve improvement include issue keep kept knew known last lately
  leave left let like likely little look lot low made main make making matter mean meant mention
  moment month need new normal offer old overly part particular past people person place plenty
  point possible pretty probably problem provide put real really reason receive recent regard
  right said saw say see seem seen show side simply slightly start stuff super suppose take taken
  taking tell thing think thought today told took total tried truly try turn type use used using
  usual various want way week went wish wrong year yesterday time hour minute min honest barely
  fairly decent alright possibly roughly sort later lol tbh kinda situation circumstances lack aspect
  lady ladies man men guy gentleman nowhere inside

# Left out only where the answers are not in English, since "son" and "van" are subjects there.
foreign: >
  algunas algunos cada estas estos otra otras otro otros tanto
  al algo aunque bien buen buena bueno como con cual cuando de debe del donde el ella ellos en
  entre es esa ese eso esta estaba este esto está están fue fueron gracias ha hace han hay la las
  le lo los mal mala malo mas mi mucho muy más nada ni nos para pero poco por porque puede que qué
  se ser si sido sin sobre solo son su sus sí también tan tiene todo todos un una uno ya yo
  au aussi aux avec avez avoir bon bonne ce cela ces cest cette comme dans des du elle est et fait
  il ils jai je les leur mais merci mes moi mon ne nous ont ou par pas peu pour qui rien sa sans
  ses sont suis sur tous tout trop très une votre vous ça était été être
  aber alle alles als auch auf aus bei bin bis danke das dass dem den der die diese doch ein eine
  einem einen einer er es für gibt gut gute habe haben hat hatte ich ihr immer ist kann kein keine
  man mehr mein meine mich mir mit nach nicht nichts noch nur oder schlecht schon sehr sich sie
  sind um und uns viel vom von vor waren wenn werden wie wir wird wurde zu zum zur über
  anche che ci da dei della di gli grazie ho ma molto nel non più sono stato tutto
  ao bem boa bom com dos ela ele em eu foi isso mais meu minha muito na não obrigado os tem tudo um
  uma aan als bij dat deze dit een erg geen goed heb heeft heel het ik maar met mijn naar niet nog
  ook op te van veel voor wel zijn

# These can belong to a subject, but a noun names it better.
qualities: >
  friendly helpful kind caring polite rude professional courteous attentive efficient reassuring
  calm gentle cheerful respectful supportive knowledgeable understanding compassionate considerate
  welcoming thorough informative approachable easy difficult simple clear quick fast slow prompt
  long short small large tiny tight loose soft thin thick heavy light comfortable comfy flattering
  warm cold hot fresh tasty bland late early busy safe ease stressed stressful worried anxious
  scared afraid sad angry tired

# What comes next is probably a noun.
determiners: the an my our your their his her its no more of for with at on about some any this
